"""What follows a commit: watchers get their views, and a worker is woken for the next deadline."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from games.engine.deciding.changes import Change
from games.infra import process
from games.infra.celery import app
from games.infra.layers import get_layer, push, user_group
from games.infra.threads import BackgroundQueue
from games.tables.game_view import AllViews

# Longer waits are left to the sweep: Redis hands a task that waits for hours to a second worker.
WAKE_HORIZON = timedelta(seconds=settings.SWEEP_SECONDS + 1)
# Celery's timer and the database's clock round differently, and a wake that comes early finds nothing due.
WAKE_MARGIN = timedelta(milliseconds=2)


def seat_group(game_id: int, user_id: int | str) -> str:
    """One user's sockets at one table. Only they are sent that user's hand."""
    return f"table.{game_id}.{user_id}"


def spectators_group(game_id: int) -> str:
    return f"table.{game_id}"


def pages_group(game_id: int) -> str:
    return f"pages.{game_id}"


def publish(change: Change, views: AllViews) -> None:
    before, game = change.before.game, change.after.game
    if change.is_news:
        push_views(views, change.only_for)
    else:
        for user_id in change.own_news_for:
            own = views["seated"][str(user_id)]
            push(seat_group(game.id, user_id), {"type": "seat.changed", "common": views["common"], "own": own})
    for player in change.before.players:
        if player.user_id and str(player.user_id) not in views["seated"]:
            push(seat_group(game.id, player.user_id), {"type": "table.left"})
    if before.settings.public and not game.settings.public:
        push(spectators_group(game.id), {"type": "table.left"})
    for user_id, awaited in change.lobby_news.items():
        push_to_user(user_id, game.id, awaited=awaited)
    for user_id in change.effects.summoned:
        push(user_group(user_id), {"type": "game.begun", "game": game.id})
    if game.deadline and game.deadline != before.deadline and game.woken:
        if game.settings.pace == "days":
            wake_for_days(game.deadline)
        else:
            wake_worker(game.id, game.deadline)
    if change.is_news and game.to_enter:
        wake_ratings()
    process.counts["moves"] += len(change.effects.moves)


def push_views(views: AllViews, only_for: int | None) -> None:
    """Seats go first, so that someone who has just sat down gets their own view of that version."""
    common = views["common"]
    parts = {
        seat_group(common["id"], user_id): own
        for user_id, own in views["seated"].items()
        if only_for in (None, int(user_id))
    }
    if views["spectator"] and only_for is None:
        parts[spectators_group(common["id"])] = views["spectator"]
    get_layer().publish(
        [(group, {"type": "table.changed", "common": common, "own": own}) for group, own in parts.items()]
    )


def push_to_user(user_id: int, game_id: int, *, awaited: bool) -> None:
    """For the count of waiting games on every page, and for the lobby."""
    push(user_group(user_id), {"type": "game.changed", "game": game_id, "awaited": awaited})


def push_news(user_ids: Iterable[int]) -> None:
    """Has their lobby, or their group's page, drawn again."""
    get_layer().publish([(user_group(user_id), {"type": "page.changed"}) for user_id in user_ids])


class Wake(NamedTuple):
    task: str
    arguments: list[int]
    eta: datetime


def wake_worker(game_id: int, deadline: datetime) -> None:
    wakes.put(Wake("games.meet_deadline", [game_id], deadline + WAKE_MARGIN))


def wake_for_days(deadline: datetime) -> None:
    wakes.put(Wake("games.meet_days_deadlines", [], deadline + WAKE_MARGIN))


def wake_ratings() -> None:
    """At the next whole second, so that games which end together share one run."""
    global _ratings_woken_for
    at = timezone.now().replace(microsecond=0) + timedelta(seconds=1)
    if at != _ratings_woken_for:
        _ratings_woken_for = at
        wakes.put(Wake("games.enter_ended_games", [], at))


def _send(waiting: list[Wake]) -> None:
    for wake in waiting:
        app.send_task(wake.task, wake.arguments, eta=wake.eta, retry=False, ignore_result=True)


wakes = BackgroundQueue("wakes", _send)
_ratings_woken_for: datetime | None = None
