"""What follows a commit: watchers get their views, and a worker is woken for the next deadline."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from games.engine.deciding.changes import Change
from games.infra import process
from games.infra.celery import app
from games.infra.layers import Push, Pushes, get_layer, push, user_group
from games.infra.threads import BackgroundQueue
from games.tables.game_view import AllViews

# Longer waits are left to the sweep: Redis hands a task that waits for hours to a second worker.
WAKE_HORIZON = timedelta(seconds=settings.SWEEP_SECONDS + 1)
# Celery's timer and the database's clock round differently, and a wake that comes early finds nothing due.
WAKE_MARGIN = timedelta(milliseconds=2)
# Wakes that fall this close share the last one's task, which costs more than the deadlines that it meets.
WAKES_TOGETHER = timedelta(milliseconds=25)
MAX_WAKES_TOGETHER = 50


def seat_group(game_id: int, user_id: int) -> str:
    """One user's sockets at one table. Only they are sent that user's hand."""
    return f"table.{game_id}.{user_id}"


def spectators_group(game_id: int) -> str:
    return f"table.{game_id}"


def pages_group(game_id: int) -> str:
    return f"pages.{game_id}"


def publish(committed: Iterable[tuple[Change, AllViews]]) -> None:
    pushes: Pushes = []
    for change, views in committed:
        pushes += _to_the_table(change, views)
        pushes += _to_its_players(change)
        _wake_for(change)
        process.counts["moves"] += len(change.effects.moves)
    get_layer().publish(pushes)


def _to_the_table(change: Change, views: AllViews) -> Iterator[Push]:
    """Seats go first, so that someone who has just sat down gets their own view of that version."""
    game, common, seated = change.after.game, views["common"], views["seated"]
    if change.is_news:
        for user_id in [change.only_for] if change.only_for else seated:
            yield seat_group(game.id, user_id), {"type": "table.changed", "common": common, "own": seated[user_id]}
        if views["spectator"] and not change.only_for:
            yield spectators_group(game.id), {"type": "table.changed", "common": common, "own": views["spectator"]}
    else:
        for user_id in change.own_news_for:
            yield seat_group(game.id, user_id), {"type": "seat.changed", "common": common, "own": seated[user_id]}
    for player in change.before.players:
        if player.user and player.user.id not in seated:
            yield seat_group(game.id, player.user.id), {"type": "table.left"}
    if change.before.game.settings.public and not game.settings.public:
        yield spectators_group(game.id), {"type": "table.left"}


def _to_its_players(change: Change) -> Iterator[Push]:
    """On whatever page they are."""
    game_id = change.after.game.id
    for user_id, awaited in change.lobby_news.items():
        yield user_group(user_id), {"type": "game.changed", "game": game_id, "awaited": awaited}
    for user_id in change.effects.summoned:
        yield user_group(user_id), {"type": "game.begun", "game": game_id}


def _wake_for(change: Change) -> None:
    game = change.after.game
    if game.deadline and game.deadline != change.before.game.deadline and game.woken:
        if game.settings.pace == "days":
            wake_for_days(game.deadline)
        else:
            wake_worker(game.id, game.deadline)
    if change.is_news and game.to_enter:
        wake_ratings()


def push_to_user(user_id: int, game_id: int, *, awaited: bool) -> None:
    """For the count of waiting games on every page, and for the lobby."""
    push(user_group(user_id), {"type": "game.changed", "game": game_id, "awaited": awaited})


class Wake(NamedTuple):
    task: str
    eta: datetime
    game_ids: tuple[int, ...] = ()


def wake_worker(game_id: int, deadline: datetime) -> None:
    wakes.put(Wake("games.meet_deadline", deadline + WAKE_MARGIN, (game_id,)))


def wake_for_days(deadline: datetime) -> None:
    wakes.put(Wake("games.meet_days_deadlines", deadline + WAKE_MARGIN))


def wake_ratings() -> None:
    """At the next whole second, so that games which end together share one run."""
    global _ratings_woken_for
    at = timezone.now().replace(microsecond=0) + timedelta(seconds=1)
    if at != _ratings_woken_for:
        _ratings_woken_for = at
        wakes.put(Wake("games.enter_ended_games", at))


def gathered(waiting: Iterable[Wake]) -> Iterator[Wake]:
    left = sorted(waiting)
    while left:
        task, first, _ = left[0]
        near = [wake for wake in left[:MAX_WAKES_TOGETHER] if wake.task == task and wake.eta - first <= WAKES_TOGETHER]
        yield Wake(task, near[-1].eta, tuple({game_id: None for wake in near for game_id in wake.game_ids}))
        del left[: len(near)]


def _send(waiting: list[Wake]) -> None:
    for wake in gathered(waiting):
        app.send_task(wake.task, wake.game_ids, eta=wake.eta, retry=False, ignore_result=True)


wakes = BackgroundQueue("wakes", _send, seconds_apart=WAKES_TOGETHER.total_seconds())
_ratings_woken_for: datetime | None = None
