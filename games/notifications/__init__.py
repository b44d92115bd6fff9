"""Telling players by email and by push, through an outbox. `docs/notices.md` describes it."""
