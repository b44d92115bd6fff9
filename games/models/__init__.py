"""Data and its constraints. Every write goes through `games.actions`."""

from games.models.chat import Message
from games.models.game import Game
from games.models.move import Move
from games.models.player import Player

__all__ = ["Game", "Message", "Move", "Player"]
