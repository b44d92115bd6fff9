"""Bots decide from a seat's `Sight` and the public clock, so they know only what a player would."""

from games.bots.levels import LEVELS, NAMES, STAND_IN, Level
from games.bots.reflexes import Plan, plan

__all__ = ["LEVELS", "NAMES", "STAND_IN", "Level", "Plan", "plan"]
