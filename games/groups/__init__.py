"""People who keep playing together: one link, rounds and seasons. `docs/groups.md` describes it."""
