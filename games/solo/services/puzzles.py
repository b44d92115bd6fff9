"""Finding each day's puzzle, and answering a solver. A request brings all the solver's moves, so no page goes stale."""

import secrets
import threading
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic import Field

from games.engine import rules
from games.engine.formats import Request
from games.engine.formats.moves import ClientMove
from games.engine.formats.requests import example
from games.engine.puzzles import search
from games.engine.puzzles.finding import SOLVER, find
from games.engine.puzzles.search import Search, Step
from games.engine.refusals import Code, Refused
from games.engine.rules import Move, Objection, Position
from games.engine.rules.cards import Cards
from games.infra.threads import release_connection
from games.solo.models import Puzzle, puzzle_day

DAYS_TO_PRACTISE = 28  # also on a site that is younger, where they are found when first opened
MAX_MOVES = 40

_finding = threading.Lock()


def puzzle_of(day: date) -> Puzzle:
    """Tomorrow's is as one that does not exist."""
    age = (puzzle_day() - day).days
    stored = Puzzle.objects.filter(day=day).first() if age >= 0 else None
    if stored is None and age not in range(DAYS_TO_PRACTISE):
        raise Refused(Code.NOT_FOUND)
    return stored or prepare(day)


def prepare(day: date) -> Puzzle:
    release_connection()
    with _finding:
        if stored := Puzzle.objects.filter(day=day).first():
            return stored
        found = find(secrets.token_hex(16), day.weekday())
        return Puzzle.objects.get_or_create(day=day, defaults={"layout": found.layout, "theme": found.theme})[0]


class SolversMoves(Request):
    model_config = example(moves=[])

    moves: list[ClientMove] = Field(max_length=MAX_MOVES, description="All of the solver's own, from the first")


class Progress(NamedTuple):
    """Where a solver's moves have led."""

    moves: list[Move]
    position: Position
    latest: list[Step]  # the last of those moves, and the rivals' answers
    slip: int | None  # the place in `moves` of the one that let the win go
    next_best: Move | None  # None once it is over or cannot be won

    @property
    def status(self) -> Literal["playing", "solved", "failed"]:
        return "playing" if not search.is_over(self.position) else "solved" if self.slip is None else "failed"


@lru_cache(maxsize=8)
def _search(pile: Cards) -> Search:
    """What is known serves all who play the puzzle. A search tells positions apart by all but the pile's cards."""
    return Search(SOLVER)


def follow(puzzle: Puzzle, line: SolversMoves) -> Progress:
    position, latest, slip = puzzle.position, list[Step](), None
    known = _search(position.draw_pile)
    moves = [sent.by(SOLVER)._replace(uno=False) for sent in line.moves]
    for place, move in enumerate(moves):
        if search.is_over(position):
            raise Refused(Objection.GAME_OVER)
        if move not in search.moves_of(position):
            raise Refused(rules.objection(position, move) or Objection.NOT_YOUR_TURN)
        latest = [search.step(position, move)]
        if slip is None and not known.wins(latest[0].position):
            slip = place
        while not search.is_over(position := latest[-1].position) and position.turn != SOLVER:
            latest.append(known.best(position))
    goes_on = slip is None and not search.is_over(position)
    return Progress(moves, position, latest, slip, known.best(position).move if goes_on else None)
