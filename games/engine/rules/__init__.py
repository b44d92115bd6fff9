"""The game as pure functions: no Django, no clock, no I/O. `docs/rules.md` is the same in words."""

from games.engine.rules.cards import COLORS, DECK_ORDER, Card, Color
from games.engine.rules.effects import Illegal, apply
from games.engine.rules.events import Event, GameEvent
from games.engine.rules.legality import Objection, every_play, legal_moves, objection
from games.engine.rules.options import MAX_PLAYERS, MIN_PLAYERS, PRESETS, Options, Preset
from games.engine.rules.position import RULES_VERSION, Move, Position, deal
from games.engine.rules.sight import Sight, see, see_events, why_not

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
