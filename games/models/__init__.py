"""Data and its constraints. Every write to a game goes through `games.actions`."""

from games.models.chat import Message
from games.models.chore import Chore
from games.models.game import Game
from games.models.invitation import Invitation
from games.models.moderation import AuditEntry, Report
from games.models.move import Move
from games.models.names import RemovedName
from games.models.note import Note
from games.models.notice import Notice
from games.models.player import Player
from games.models.receipt import Receipt
from games.models.results import Result, Rivalry, Standing
from games.models.uptime import Outage, Pulse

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
