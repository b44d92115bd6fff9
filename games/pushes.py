"""What follows a commit: watchers get their views, and a worker is woken for the next deadline."""

from datetime import datetime, timedelta

from django.conf import settings

from games.reads.views import Views
from unosite.celery import app
from unosite.courier import Courier, push

# Longer waits are left to the sweep: Redis hands a task that waits for hours to a second worker.
WAKE_HORIZON = timedelta(seconds=settings.SWEEP_SECONDS + 1)
# Celery's timer and the database's clock round differently, and a wake that comes early finds nothing due.
WAKE_MARGIN = timedelta(milliseconds=2)

wakes = Courier(room=10_000)  # their own, so that no push waits behind a sweep's worth


def table_group(game_id: int) -> str:
    return f"table.{game_id}"


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def push_to_user(user_id: int, game_id: int, *, awaited: bool) -> None:
    """For the count of waiting games on every page, and for the lobby."""
    push(user_group(user_id), {"type": "game.changed", "game": game_id, "awaited": awaited})


def push_views(views: Views, only_for: int | None) -> None:
    push(table_group(views["common"]["id"]), {"type": "table.changed", "views": views, "only_for": only_for})


def wake_worker(game_id: int, deadline: datetime) -> None:
    wakes.send(lambda: _queue("games.meet_deadline", [game_id], deadline + WAKE_MARGIN))


def wake_for_days(deadline: datetime) -> None:
    wakes.send(lambda: _queue("games.meet_days_deadlines", [], deadline + WAKE_MARGIN))


def wake_ratings() -> None:
    wakes.send(lambda: _queue("games.enter_ended_games", [], None))


async def _queue(task: str, arguments: list[int], eta: datetime | None) -> None:
    app.send_task(task, arguments, eta=eta, retry=False, ignore_result=True)
