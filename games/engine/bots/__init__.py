"""The bots' levels, and when and how each moves.

A bot decides from its seat's `Sight`, what that seat saw happen and the public clock, which is all that a player knows.
Its next move follows from the table alone, so none is stored and none is lost in a restart.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import Literal, NamedTuple

from games.engine.bots import bluffing, counting, heuristic, teamwork
from games.engine.bots.heuristic import cards_left, sensible_order
from games.engine.bots.memory import BLANK, ONLOOKER, Memory, remembered
from games.engine.rules import Move, Sight
from games.engine.rules.position import ON_TURN
from games.engine.timing import Clock

Level = Literal["easy", "normal", "hard"]

STAND_IN: Level = "normal"

# Brazilian animals, one for each seat.
NAMES = ("Capivara", "Tucano", "Jabuti", "Arara", "Tatu", "Sagui", "Boto", "Quati", "Jacaré", "Onça")

# Counted from the end of the exposed player's grace, so a forgetful bot can be caught.
LATE_CALL_SECONDS = (-0.3, 2.5)
CATCH_SECONDS = (0.4, 2.0)
SHARE_OF_THE_CLOCK = 0.8

__all__ = [
    "BLANK",
    "LEVELS",
    "NAMES",
    "ONLOOKER",
    "STAND_IN",
    "Bot",
    "Level",
    "Memory",
    "Personality",
    "ScheduledMove",
    "remembered",
    "sensible_order",
]


@dataclass(frozen=True, slots=True)
class Reflexes:
    think_seconds: tuple[float, float]  # the least and the most, before a turn or a cut
    slap_seconds: tuple[float, float]
    attention: float  # the share of cuts and catches that it notices
    calls: float  # the share of its UNO calls that it makes with the move


@dataclass(frozen=True, slots=True)
class Personality:
    reflexes: Reflexes
    weigh: Callable[[list[Move], Sight, Memory], list[float]]  # it makes the move that weighs most
    remembers: bool = False
    knows_of_teams: bool = True  # a simulation measures what that is worth

    def understanding_of(self, sight: Sight) -> Sight:
        if self.knows_of_teams:
            return sight
        return replace(sight, options=replace(sight.options, teams=0, open_partners=False), partner_hands={})


def _all_alike(moves: list[Move], sight: Sight, memory: Memory) -> list[float]:
    return [0] * len(moves)


LEVELS: dict[Level, Personality] = {
    "easy": Personality(Reflexes((1.1, 1.45), (0.8, 2.0), attention=0.3, calls=0.55), _all_alike),
    "normal": Personality(Reflexes((0.7, 1.4), (0.5, 1.4), attention=0.6, calls=0.8), heuristic.weigh),
    "hard": Personality(Reflexes((0.7, 1.2), (0.35, 0.9), attention=0.85, calls=0.95), counting.weigh, remembers=True),
}


class ScheduledMove(NamedTuple):
    at: datetime
    decide: Callable[[], Move]  # most plans are overtaken, so the thinking waits until this one's time comes


class Bot(NamedTuple):
    personality: Personality
    sight: Sight
    memory: Memory
    clock: Clock
    secret: str  # keeps its luck unpredictable

    def next_move(self) -> ScheduledMove | None:
        """Its next move, should nothing else happen first."""
        return min(self._plans(), key=lambda plan: plan.at, default=None)

    def _plans(self) -> Iterator[ScheduledMove]:
        clock, reflexes, legal = self.clock, self.personality.reflexes, self.sight.legal

        if clock.phase == "turn" and (moves := [move for move in legal if move.do in ON_TURN]):
            dice = self._dice("turn", clock.started_at)
            yield ScheduledMove(
                clock.started_at + self._in_time(dice, reflexes.think_seconds), partial(self._pick, moves, dice)
            )

        cuts = [move for move in legal if move.do == "cut"]
        if clock.cuttable_from and cuts and (cuts := teamwork.harmless(cuts, self.sight)):
            dice = self._dice("cut", clock.cuttable_from)
            if dice.random() < reflexes.attention:
                yield ScheduledMove(
                    clock.cuttable_from + _wait(dice, reflexes.think_seconds), partial(self._pick, cuts, dice)
                )

        for move in legal:
            if move.do == "slap":
                reaction = self._in_time(self._dice("slap", clock.started_at), reflexes.slap_seconds)
                yield ScheduledMove(
                    clock.started_at + reaction, _just(move._replace(ms=reaction // timedelta(milliseconds=1)))
                )
            elif move.do == "uno":
                since = clock.catchable_from[move.seat]
                yield ScheduledMove(since + _wait(self._dice("uno", since), LATE_CALL_SECONDS), _just(move))
            elif move.target is not None:
                since = clock.catchable_from[move.target]
                dice = self._dice("catch", since)
                if dice.random() < reflexes.attention:
                    yield ScheduledMove(since + _wait(dice, CATCH_SECONDS), _just(move))

    def _dice(self, occasion: str, began: datetime) -> Random:
        """The same dice each time it looks at one occasion: a cut that it missed stays missed."""
        return Random(f"{self.secret} {self.sight.seat} {occasion} {began.timestamp()}")

    def _in_time(self, dice: Random, seconds: tuple[float, float]) -> timedelta:
        return min(_wait(dice, seconds), (self.clock.ends_at - self.clock.started_at) * SHARE_OF_THE_CLOCK)

    def _pick(self, moves: list[Move], dice: Random) -> Move:
        calls = dice.random() < self.personality.reflexes.calls
        moves = teamwork.harmless(moves, self.sight) or moves
        moves = teamwork.with_helpful_colors(moves, self.sight, self.memory)
        moves = bluffing.narrowed(moves, self.sight, self.memory if self.personality.remembers else None, dice)
        if len(moves) > 1:
            weights = self.personality.weigh(moves, self.sight, self.memory)
            most = max(weights)
            moves = [move for move, weight in zip(moves, weights, strict=True) if weight == most]
        move = dice.choice(moves)
        return move._replace(uno=calls and move.lands_a_card and cards_left(move, self.sight) == 1)


def _just(move: Move) -> Callable[[], Move]:
    return lambda: move


def _wait(dice: Random, seconds: tuple[float, float]) -> timedelta:
    return timedelta(seconds=dice.uniform(*seconds))
