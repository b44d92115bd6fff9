from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet

from games.accounts.faces import Face, face_of_a_bot
from games.accounts.models import User
from games.engine.rivals import RIVALS
from games.models import Game
from games.solo.models import Attempt, puzzle_day
from games.solo.words import CHARACTERS

MAX_SOLVERS_SHOWN = 30


class Streak(NamedTuple):
    days: int  # up to today, or to yesterday while today's is still open
    best: int
    solved: int  # practice too
    today: bool


def streak_of(user: User) -> Streak:
    solved = dict(user.puzzle_attempts.exclude(solved_at=None).values_list("puzzle__day", "on_the_day"))
    runs: dict[date, int] = {}
    for day in sorted(day for day, on_the_day in solved.items() if on_the_day):
        runs[day] = runs.get(day - timedelta(days=1), 0) + 1
    today = puzzle_day()
    days = runs.get(today) or runs.get(today - timedelta(days=1), 0)
    return Streak(days, max(runs.values(), default=0), len(solved), today in solved)


def solvers_in(group_id: int) -> list[Attempt]:
    """Of today's puzzle. The fewest tries come first, then the fewest hints, then the earliest."""
    solved = Attempt.objects.filter(puzzle__day=puzzle_day(), user__memberships__group=group_id, user__is_active=True)
    attempts = solved.exclude(solved_at=None).select_related("user").order_by("solved_at")
    return sorted(attempts, key=lambda attempt: (attempt.tries, len(attempt.hints)))[:MAX_SOLVERS_SHOWN]


class Rung(NamedTuple):
    key: str
    name: str
    face: Face
    line: object
    habit: object
    games: int
    wins: int
    is_open: bool


class Ladder(NamedTuple):
    rungs: list[Rung]

    @property
    def beaten(self) -> list[Rung]:
        return [rung for rung in self.rungs if rung.wins]

    @property
    def next(self) -> Rung | None:
        return next((rung for rung in self.rungs if not rung.wins), None)


def ladder_games(user: User) -> QuerySet[Game]:
    return Game.objects.filter(host=user).exclude(rival="")


def ladder_of(user: User) -> Ladder:
    """It follows from the games, so an annulled win is no win. Nor is a stand-in's."""
    finished = ladder_games(user).filter(status=Game.Status.FINISHED, annulled=False, players__user=user)
    won = Q(winner=F("players__seat"), players__away=False)
    rows = finished.values("rival").annotate(all=Count("pk"), won=Count("pk", filter=won))
    scores = {row["rival"]: (row["all"], row["won"]) for row in rows}
    rungs: list[Rung] = []
    for key, rival in RIVALS.items():
        games, wins = scores.get(key, (0, 0))
        is_open = bool(wins) or all(rung.wins for rung in rungs)
        rungs.append(Rung(key, rival.name, face_of_a_bot(rival.name), *CHARACTERS[key], games, wins, is_open))
    return Ladder(rungs)


def data_of(user: User) -> list[dict[str, Any]]:
    """For the data download."""
    attempts = user.puzzle_attempts.select_related("puzzle").order_by("puzzle__day")
    return [
        {"day": each.puzzle.day, "tries": each.tries, "hints": len(each.hints), "solved_at": each.solved_at}
        for each in attempts
    ]
