from datetime import date
from typing import Annotated, Literal

from ninja import Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from games.engine.formats.game_view import View
from games.engine.formats.moves import Postable, logged, postable
from games.engine.formats.records import ExportedLayout, ExportedMove
from games.engine.formats.requests import Once
from games.engine.puzzles import search
from games.engine.review import Review
from games.engine.rules import Card, Color
from games.groups.access import membership
from games.solo import queries
from games.solo.models import Attempt, puzzle_day
from games.solo.services import attempts, ladder, puzzles, reviews
from games.solo.services.puzzles import SolversMoves
from games.tables.game_view import current_view
from games.tables.queries import game_with_a_record
from games.web.api import ApiRequest, answers, taken_once

router = Router(tags=["Playing alone"])

Day = Annotated[date | Literal["today"], Field(description="A date, or `today`", examples=["today"])]


class PuzzleResult(TypedDict):
    name: str
    solved: bool
    tries: int
    hints: int


class DailyPuzzle(TypedDict):
    day: str
    position: ExportedLayout
    legal: list[Postable]
    result: PuzzleResult
    streak: int


class PuzzleProgress(TypedDict):
    """`answers` are the rivals' to the last move. The keys after it describe the table as it then stands."""

    status: Literal["playing", "solved", "failed"]
    answers: list[ExportedMove]
    hands: list[list[Card]]
    draw: list[Card]
    top: Card
    color: Color
    direction: int
    owed: int
    legal: list[Postable]
    result: PuzzleResult


class PuzzleHint(TypedDict):
    move: Postable | None  # null once the win has gone


class Rival(TypedDict):
    id: str
    name: str
    line: str
    habit: str
    open: bool
    games: int
    wins: int


@router.get("/puzzles/{day}", response=answers(DailyPuzzle))
def puzzle(request: ApiRequest, day: Day) -> DailyPuzzle:
    found = puzzles.puzzle_of(_date(day))
    return {
        "day": found.day.isoformat(),
        "position": found.layout,
        "legal": list(map(postable, search.moves_of(found.position))),
        "result": _result(attempts.attempt_of(request.auth, found)),
        "streak": queries.streak_of(request.auth).days,
    }


@router.post("/puzzles/{day}/moves", response=answers(PuzzleProgress))
def play_puzzle(request: ApiRequest, day: Day, body: SolversMoves) -> PuzzleProgress:
    """Sending the same moves again changes nothing."""
    progress, attempt = _noted(request, day, body, hinted=False)
    position = progress.position
    return {
        "status": progress.status,
        "answers": [ExportedMove(**logged(step.move)) for step in progress.latest[1:]],  # type: ignore[typeddict-item]
        "hands": list(map(list, position.hands)),
        "draw": list(position.draw_pile),
        "top": position.top,
        "color": position.color,
        "direction": position.direction,
        "owed": position.owed,
        "legal": list(map(postable, search.moves_of(position))),
        "result": _result(attempt),
    }


@router.post("/puzzles/{day}/hint", response=answers(PuzzleHint))
def puzzle_hint(request: ApiRequest, day: Day, body: SolversMoves) -> PuzzleHint:
    """The move to make after those. It is counted in the caller's result."""
    best = _noted(request, day, body, hinted=True)[0].next_best
    return {"move": postable(best) if best else None}


@router.get("/groups/{int:id}/puzzle", response=answers(list[PuzzleResult]))
def group_puzzle(request: ApiRequest, id: int) -> list[PuzzleResult]:
    """The members who have solved today's, the best first."""
    return list(map(_result, queries.solvers_in(membership(request.auth, id).group_id)))


@router.get("/rivals", response=answers(list[Rival]))
def rivals(request: ApiRequest) -> list[Rival]:
    """From the weakest, with the caller's finished games against each."""
    return [
        Rival(id=key, name=name, line=str(line), habit=str(habit), open=is_open, games=games, wins=wins)
        for key, name, _, line, habit, games, wins, is_open in queries.ladder_of(request.auth).rungs
    ]


@router.post("/rivals/{rival}/games", response=answers(View, 201))
def challenge_rival(request: ApiRequest, rival: str, body: Once = Once()) -> Status[View]:
    """A game that is dealt at once, or the one against that rival which is under way."""
    game_id = taken_once(request, body, lambda: ladder.challenge(request.auth, rival, in_browser=False).pk)
    return Status(201, current_view(request.auth, game_id))


@router.get("/games/{int:id}/review", response=answers(Review))
def review(request: ApiRequest, id: int) -> Review:
    """What `unosite review` prints for the game's record, once it is finished or abandoned."""
    return reviews.review_of(game_with_a_record(request.auth, id))


def _date(day: Day) -> date:
    return puzzle_day() if day == "today" else day


def _noted(request: ApiRequest, day: Day, line: SolversMoves, *, hinted: bool) -> tuple[puzzles.Progress, Attempt]:
    found = puzzles.puzzle_of(_date(day))
    progress = puzzles.follow(found, line)
    with attempts.saving(request.auth, found) as attempt:
        attempts.note(attempt, progress, hinted=hinted)
    return progress, attempt


def _result(attempt: Attempt) -> PuzzleResult:
    solved = attempt.solved_at is not None
    return {"name": attempt.user.username, "solved": solved, "tries": attempt.tries, "hints": len(attempt.hints)}
