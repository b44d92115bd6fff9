"""Telling players by email and by push, through an outbox. `docs/notifications.md` describes it."""
