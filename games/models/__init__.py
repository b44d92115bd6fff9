"""Data and its constraints. Every write to a game goes through `games.actions`."""

from games.models.bookkeeping import Chore, Notice, Outage, Pulse, Receipt
from games.models.game import Game, RemovedName
from games.models.moderation import AuditEntry, Report
from games.models.play import Invitation, Message, Move, Note, Player
from games.models.results import Result, Rivalry, Standing

__all__ = [
    "AuditEntry",
    "Chore",
    "Game",
    "Invitation",
    "Message",
    "Move",
    "Note",
    "Notice",
    "Outage",
    "Player",
    "Pulse",
    "Receipt",
    "RemovedName",
    "Report",
    "Result",
    "Rivalry",
    "Standing",
]
