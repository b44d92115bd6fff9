"""Takes notices out of the outbox, and sends them by email and Web Push."""
