"""The TV: a browser with no account, which a player pairs to a group or to one table."""
