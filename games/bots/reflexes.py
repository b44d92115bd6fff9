"""When a bot moves. A plan follows from the table alone, so none is stored and none is lost in a restart."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from games.bots.levels import LEVELS, Level, Temper
from games.bots.strategy import cards_left, choose
from games.rules import Move, Sight
from games.timing import Clock

THINK_SECONDS = (0.7, 1.4)
CUT_SECONDS = (0.7, 1.4)
# Counted from the end of the exposed player's grace, so a forgetful bot can be caught.
LATE_CALL_SECONDS = (-0.3, 2.5)
CATCH_SECONDS = (0.4, 2.0)
SHARE_OF_THE_CLOCK = 0.8


class Plan(NamedTuple):
    at: datetime
    move: Move


def plan(sight: Sight, clock: Clock, level: Level, secret: str) -> Plan | None:
    """The bot's next move, should nothing else happen first. `secret` keeps its luck unpredictable."""
    return min(_Bot(sight, clock, LEVELS[level], secret).plans(), key=lambda plan: plan.at, default=None)


class _Bot(NamedTuple):
    sight: Sight
    clock: Clock
    temper: Temper
    secret: str

    def plans(self) -> Iterator[Plan]:
        clock, temper, legal = self.clock, self.temper, self.sight.legal

        if clock.phase == "turn" and (moves := [move for move in legal if move.do in ("play", "draw")]):
            dice = self._dice("turn", clock.started_at)
            yield Plan(clock.started_at + self._in_time(dice, THINK_SECONDS), self._pick(moves, dice))

        if clock.cuttable_from and (cuts := [move for move in legal if move.do == "cut"]):
            dice = self._dice("cut", clock.cuttable_from)
            if dice.random() < temper.attention:
                yield Plan(clock.cuttable_from + _wait(dice, CUT_SECONDS), self._pick(cuts, dice))

        for move in legal:
            if move.do == "slap":
                reaction = self._in_time(self._dice("slap", clock.started_at), temper.slap_seconds)
                yield Plan(clock.started_at + reaction, move._replace(ms=reaction // timedelta(milliseconds=1)))
            elif move.do == "uno":
                since = clock.catchable_from[move.seat]
                yield Plan(since + _wait(self._dice("uno", since), LATE_CALL_SECONDS), move)
            elif move.target is not None:
                since = clock.catchable_from[move.target]
                dice = self._dice("catch", since)
                if dice.random() < temper.attention:
                    yield Plan(since + _wait(dice, CATCH_SECONDS), move)

    def _dice(self, occasion: str, began: datetime) -> Random:
        """The same dice each time it looks at one occasion: a cut that it missed stays missed."""
        return Random(f"{self.secret} {self.sight.seat} {occasion} {began.timestamp()}")

    def _in_time(self, dice: Random, seconds: tuple[float, float]) -> timedelta:
        return min(_wait(dice, seconds), (self.clock.ends_at - self.clock.started_at) * SHARE_OF_THE_CLOCK)

    def _pick(self, moves: list[Move], dice: Random) -> Move:
        remembers = dice.random() < self.temper.memory
        move = choose(moves, self.sight, self.temper, dice)
        return move._replace(uno=remembers and move.lands_a_card and cards_left(move, self.sight) == 1)


def _wait(dice: Random, seconds: tuple[float, float]) -> timedelta:
    return timedelta(seconds=dice.uniform(*seconds))
