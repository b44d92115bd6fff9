"""The pages. They read through `games.reads` and write through `games.actions`."""
