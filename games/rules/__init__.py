"""The game as pure functions: no Django, no clock, no I/O. `docs/rules.md` is the same in words."""

from games.rules.cards import COLORS, DECK_ORDER, Card, Color
from games.rules.effects import Illegal, apply
from games.rules.events import Event, GameEvent
from games.rules.legality import Objection, every_play, legal_moves, objection
from games.rules.moves import Move
from games.rules.options import Options
from games.rules.position import MAX_PLAYERS, MIN_PLAYERS, RULES_VERSION, Position, deal
from games.rules.presets import PRESETS, Preset
from games.rules.sight import Sight, see, see_events, why_not

__all__ = [
    "COLORS",
    "DECK_ORDER",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "PRESETS",
    "RULES_VERSION",
    "Card",
    "Color",
    "Event",
    "GameEvent",
    "Illegal",
    "Move",
    "Objection",
    "Options",
    "Position",
    "Preset",
    "Sight",
    "apply",
    "deal",
    "every_play",
    "legal_moves",
    "objection",
    "see",
    "see_events",
    "why_not",
]
