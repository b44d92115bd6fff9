"""Data and its constraints. Every write to a game goes through `games.tables.writing`."""

from games.models.bookkeeping import Heartbeat, IdempotencyKey, Lease, Notification, Outage, PendingGameUpdate
from games.models.game import Game, Player
from games.models.moderation import AuditEntry, Report
from games.models.names import RemovedName
from games.models.play import Invitation, LoggedMove, Message, Note
from games.models.results import Partnership, Result, Rivalry, Standing

__all__ = [
    "AuditEntry",
    "Game",
    "Heartbeat",
    "IdempotencyKey",
    "Invitation",
    "Lease",
    "LoggedMove",
    "Message",
    "Note",
    "Notification",
    "Outage",
    "Partnership",
    "PendingGameUpdate",
    "Player",
    "RemovedName",
    "Report",
    "Result",
    "Rivalry",
    "Standing",
]
