"""A solver's slips, hints and result at one puzzle: in a row for a player, and in the session for a visitor."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from hashlib import sha256

from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.models import User
from games.engine.rules import Move
from games.solo.models import Attempt, Puzzle, puzzle_day
from games.solo.services.puzzles import Progress
from games.web.guards import lock_account

MAX_COUNTED = 99
GRACE = timedelta(hours=1)  # for someone who began before midnight
IN_THE_SESSION = "puzzle"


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
