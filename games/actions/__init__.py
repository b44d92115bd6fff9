"""Every write to a game. Each action is one transaction, under the lock of `games.actions.lock`."""
