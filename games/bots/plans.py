"""When a bot moves. A plan follows from the table alone, so none is stored and none is lost in a restart."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import NamedTuple

from games.bots import nerve
from games.bots.levels import Temper
from games.bots.memory import Memory
from games.bots.outlook import cards_left
from games.rules import Move, Sight
from games.rules.moves import ON_TURN
from games.timing import Clock

# Counted from the end of the exposed player's grace, so a forgetful bot can be caught.
LATE_CALL_SECONDS = (-0.3, 2.5)
CATCH_SECONDS = (0.4, 2.0)
SHARE_OF_THE_CLOCK = 0.8


class Plan(NamedTuple):
    at: datetime
    decide: Callable[[], Move]  # most plans are overtaken, so the thinking waits until this one's time comes


class Bot(NamedTuple):
    temper: Temper
    sight: Sight
    memory: Memory
    clock: Clock
    secret: str  # keeps its luck unpredictable

    def plan(self) -> Plan | None:
        """Its next move, should nothing else happen first."""
        return min(self._plans(), key=lambda plan: plan.at, default=None)

    def _plans(self) -> Iterator[Plan]:
        clock, reflexes, legal = self.clock, self.temper.reflexes, self.sight.legal

        if clock.phase == "turn" and (moves := [move for move in legal if move.do in ON_TURN]):
            dice = self._dice("turn", clock.started_at)
            yield Plan(clock.started_at + self._in_time(dice, reflexes.think_seconds), partial(self._pick, moves, dice))

        if clock.cuttable_from and (cuts := [move for move in legal if move.do == "cut"]):
            dice = self._dice("cut", clock.cuttable_from)
            if dice.random() < reflexes.attention:
                yield Plan(clock.cuttable_from + _wait(dice, reflexes.think_seconds), partial(self._pick, cuts, dice))

        for move in legal:
            if move.do == "slap":
                reaction = self._in_time(self._dice("slap", clock.started_at), reflexes.slap_seconds)
                yield Plan(clock.started_at + reaction, _just(move._replace(ms=reaction // timedelta(milliseconds=1))))
            elif move.do == "uno":
                since = clock.catchable_from[move.seat]
                yield Plan(since + _wait(self._dice("uno", since), LATE_CALL_SECONDS), _just(move))
            elif move.target is not None:
                since = clock.catchable_from[move.target]
                dice = self._dice("catch", since)
                if dice.random() < reflexes.attention:
                    yield Plan(since + _wait(dice, CATCH_SECONDS), _just(move))

    def _dice(self, occasion: str, began: datetime) -> Random:
        """The same dice each time it looks at one occasion: a cut that it missed stays missed."""
        return Random(f"{self.secret} {self.sight.seat} {occasion} {began.timestamp()}")

    def _in_time(self, dice: Random, seconds: tuple[float, float]) -> timedelta:
        return min(_wait(dice, seconds), (self.clock.ends_at - self.clock.started_at) * SHARE_OF_THE_CLOCK)

    def _pick(self, moves: list[Move], dice: Random) -> Move:
        calls = dice.random() < self.temper.reflexes.calls
        moves = nerve.narrowed(moves, self.sight, self.memory if self.temper.remembers else None, dice)
        if len(moves) > 1:
            weights = self.temper.weigh(moves, self.sight, self.memory)
            most = max(weights)
            moves = [move for move, weight in zip(moves, weights, strict=True) if weight == most]
        move = dice.choice(moves)
        return move._replace(uno=calls and move.lands_a_card and cards_left(move, self.sight) == 1)


def _just(move: Move) -> Callable[[], Move]:
    return lambda: move


def _wait(dice: Random, seconds: tuple[float, float]) -> timedelta:
    return timedelta(seconds=dice.uniform(*seconds))
