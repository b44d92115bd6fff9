"""Finding each day's puzzle, and answering a solver. A request brings all the solver's moves, so no page goes stale."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from functools import lru_cache
from hashlib import sha256
from typing import Literal, NamedTuple

from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from pydantic import Field

from games.accounts.models import User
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
from games.solo.models import Attempt, Puzzle, puzzle_day
from games.web.guards import lock_account

DAYS_TO_PRACTISE = 28  # also on a site that is younger, where they are found when first opened
MAX_MOVES = 40
MAX_COUNTED = 99
GRACE = timedelta(hours=1)  # for someone who began before midnight
IN_THE_SESSION = "puzzle"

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


def note(attempt: Attempt, progress: Progress, *, hinted: bool) -> None:
    if attempt.solved_at:
        return
    if progress.slip is not None:
        attempt.slips = _with(attempt.slips, progress.moves[: progress.slip + 1])
    elif progress.status == "solved":
        attempt.solved_at = timezone.now()
        attempt.on_the_day = puzzle_day(attempt.solved_at - GRACE) <= attempt.puzzle.day
    elif hinted:
        attempt.hints = _with(attempt.hints, progress.moves)


def _with(digests: list[str], moves: Sequence[Move]) -> list[str]:
    digest = sha256(repr(list(map(tuple, moves))).encode()).hexdigest()[:8]
    return list(dict.fromkeys([*digests, digest]))[:MAX_COUNTED]


@contextmanager
def saving(user: User, puzzle: Puzzle) -> Iterator[Attempt]:
    with transaction.atomic():
        lock_account(user)
        yield (attempt := attempt_of(user, puzzle))
        attempt.save()


def attempt_of(user: User, puzzle: Puzzle) -> Attempt:
    return puzzle.attempts.filter(user=user).first() or Attempt(user=user, puzzle=puzzle)


def visitors_attempt(session: SessionBase, puzzle: Puzzle) -> Attempt:
    """A session holds one, of the last puzzle that was tried."""
    kept = session.get(IN_THE_SESSION, {})
    if kept.get("day") != puzzle.day.isoformat():
        return Attempt(puzzle=puzzle)
    solved_at = timezone.now() if kept["solved"] else None
    return Attempt(
        puzzle=puzzle, slips=kept["slips"], hints=kept["hints"], solved_at=solved_at, on_the_day=kept["timely"]
    )


def keep_for_a_visitor(session: SessionBase, attempt: Attempt) -> None:
    marks = {"slips": attempt.slips, "hints": attempt.hints, "timely": attempt.on_the_day}
    session[IN_THE_SESSION] = {"day": attempt.puzzle.day.isoformat(), "solved": bool(attempt.solved_at), **marks}


def adopt(request: HttpRequest, user: User, **signal: object) -> None:
    """What they did as a visitor is theirs once they log in, unless their account has tried that puzzle too."""
    if IN_THE_SESSION not in (session := request.session):
        return
    if puzzle := Puzzle.objects.filter(day=session[IN_THE_SESSION]["day"]).first():
        attempt = visitors_attempt(session, puzzle)
        attempt.user = user
        Attempt.objects.bulk_create([attempt], ignore_conflicts=True)
    del session[IN_THE_SESSION]
