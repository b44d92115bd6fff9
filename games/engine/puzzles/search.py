"""Solving an endgame, in which all the rivals defend together.

The solver loses if a rival goes out, or anyone has to draw from the empty pile. Every move takes a card from a hand or
from that pile, so the search ends without a limit to its depth.
"""

from collections.abc import Callable, Hashable, Iterator
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from games.engine import rules
from games.engine.rules import GameEvent, Move, Options, Position
from games.engine.rules.position import ON_TURN

OPTIONS = Options(slap=False, cut=False, silence=False)

T = TypeVar("T")


class Step(NamedTuple):
    move: Move
    position: Position  # after it
    events: list[GameEvent]


class TooLarge(Exception):
    pass


def is_over(position: Position) -> bool:
    return position.winner is not None or position.empty_draws > 0


def moves_of(position: Position) -> list[Move]:
    if position.turn is None or is_over(position):
        return []
    return [move for move in rules.legal_moves(position, position.turn) if move.do in ON_TURN]


def step(position: Position, move: Move) -> Step:
    return Step(move, *rules.apply(position, move))


class Search:
    def __init__(self, solver: int, *, barred: Callable[[Position, Move], bool] | None = None, most: int = 0) -> None:
        """The solver makes no `barred` move. Past the `most` positions, if that is given, it raises `TooLarge`."""
        self.solver, self.barred, self.most = solver, barred, most
        self._known: dict[Hashable, Any] = {}

    def wins(self, position: Position) -> bool:
        """Against every defence."""
        if is_over(position):
            return position.winner == self.solver and not position.empty_draws
        enough = any if position.turn == self.solver else all
        return self._once("wins", position, lambda: enough(self.wins(each.position) for each in self._steps(position)))

    def winning_moves(self, position: Position) -> list[Move]:
        return [each.move for each in self._steps(position) if self.wins(each.position)]

    def luck(self, position: Position) -> float:
        """The chance of a solver who moves at random, which measures how hard it is."""
        if is_over(position) or not self.wins(position):
            return float(self.wins(position))
        overall: Callable[[list[float]], float] = fmean if position.turn == self.solver else min
        return self._once(
            "luck", position, lambda: overall([self.luck(each.position) for each in self._steps(position)])
        )

    def length(self, position: Position) -> int:
        """In moves, where the side that wins hurries and the other holds out."""
        if is_over(position):
            return 0

        def work_out() -> int:
            lengths = [self.length(each.position) for each in self._sound_steps(position)]
            return 1 + (min if self.wins(position) == (position.turn == self.solver) else max)(lengths)

        return self._once("length", position, work_out)

    def best(self, position: Position) -> Step:
        """The winning side takes the shortest way. Rivals who cannot win leave the solver the most room to go wrong."""
        steps = self._sound_steps(position)
        if self.wins(position) == (position.turn == self.solver):
            return min(steps, key=lambda each: self.length(each.position))
        return min(steps, key=lambda each: (self.luck(each.position), -self.length(each.position)))

    def line(self, position: Position) -> Iterator[Step]:
        """Both sides' best moves, to the end."""
        while not is_over(position):
            yield (best := self.best(position))
            position = best.position

    def _steps(self, position: Position) -> Iterator[Step]:
        for move in moves_of(position):
            if not (self.barred and move.seat == self.solver and self.barred(position, move)):
                yield step(position, move)

    def _sound_steps(self, position: Position) -> list[Step]:
        """Those that leave the result as it stands."""
        return [each for each in self._steps(position) if self.wins(each.position) == self.wins(position)]

    def _once(self, question: str, at: Position, work_out: Callable[[], T]) -> T:
        key = (question, at.hands, len(at.draw_pile), at.top, at.color, at.turn, at.direction, at.owed, at.drawn)
        if key not in self._known:
            if self.most and len(self._known) > self.most:
                raise TooLarge
            self._known[key] = work_out()
        answer: T = self._known[key]
        return answer
