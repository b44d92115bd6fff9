"""Backups: one file with the database and the keys, where it is kept and sent, and putting it back."""


class BackupError(Exception):
    """Its words name the cause, for the site's host."""
