"""Comings and goings at the site's pages. They are no change to a game, so most need no lock.

Who is connected to a table lives in the cache, since losing that costs only a dot beside a name.
"""

import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.core.cache import cache
from django.db import transaction
from django.db.models.functions import Greatest
from django.utils import timezone
from redis import RedisError

from games.accounts.models import Banner, User
from games.engine.deciding.state import PRESENCE
from games.engine.refusals import Refused
from games.infra import faults
from games.models import Player
from games.tables import queries
from games.tables.writing.locking import locked

logger = logging.getLogger(__name__)

SECONDS_CONNECTED = 30


class Seen(NamedTuple):
    """The last that a page showed while it was visible."""

    move: int = 0
    version: int = 0


class Visit(NamedTuple):
    user: User
    game_id: int
    page: str
    is_open: bool
    seen: Seen | None  # if it is to be stored


def note_visits(visits: Sequence[Visit]) -> list[list[int]]:
    """Returns, for each, the seats that are connected."""
    seats = queries.read_seats({visit.game_id for visit in visits})
    seated = [visit for visit in visits if visit.user.pk in seats[visit.game_id]]
    for user, game_id, _, _, seen in seated:
        if seen:
            with faults.if_possible():
                Player.objects.filter(game=game_id, user=user, seen_version__lte=seen.version).update(
                    seen_move=Greatest("seen_move", seen.move), seen_version=seen.version
                )
    connected = _note_pages([(each.game_id, each.user.pk, each.page, each.is_open) for each in seated], seats)
    return [sorted(seats[visit.game_id][user_id] for user_id in connected[visit.game_id]) for visit in visits]


def note_page_heard(user: User, game_id: int, *, at_a_full_table: bool = False) -> None:
    """It keeps a host from losing the table, and a standing order from cutting for someone who saw the chance."""
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user).update(page_heard_at=timezone.now())
        if at_a_full_table:
            with suppress(Refused), locked(game_id):
                pass  # which works out again when hosting passes


def note_chat_read(user: User, game_id: int, number: int) -> None:
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user, seen_chat__lt=number).update(seen_chat=number)


def note_end_seen(user: User, game_id: int) -> None:
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user, missed_the_end=True).update(missed_the_end=False)


def note_cancelling_seen(user: User, game_id: int) -> None:
    with faults.if_possible():
        user.banners.filter(kind=Banner.Kind.CANCELLED, reason=f"#{game_id}").delete()


def note_heartbeats(heartbeats: Sequence[tuple[int, bool]]) -> list[list[int]]:
    """Each is a user's id and whether their page is visible. Returns the games that wait for each."""
    if present := [user_id for user_id, is_visible in heartbeats if is_visible]:
        with faults.if_possible(), transaction.atomic():
            # An account that is locked waits for its next heartbeat, and holds up nobody else's.
            free = User.objects.filter(pk__in=present).select_for_update(skip_locked=True, no_key=True)
            User.objects.filter(pk__in=free.values("pk")).update(present_until=timezone.now() + PRESENCE)
    awaiting = queries.read_games_awaiting({user_id for user_id, _ in heartbeats})
    return [awaiting[user_id] for user_id, _ in heartbeats]


def _note_pages(
    pages: Iterable[tuple[int, int, str, bool]], seated: Mapping[int, Iterable[int]]
) -> dict[int, set[int]]:
    """Each page is a game, a user, its own name, and whether it is open. Returns who is connected to each game.

    A player may have several pages open, and stays connected until the last one goes.
    """
    now, changed = time.time(), {}
    try:
        found = cache.get_many([_key(game_id, user_id) for game_id, users in seated.items() for user_id in users])
        for game_id, user_id, page, is_open in pages:
            key = _key(game_id, user_id)
            others = {other: until for other, until in found.get(key, {}).items() if other != page and until > now}
            found[key] = changed[key] = {**others, page: now + SECONDS_CONNECTED} if is_open else others
        cache.set_many(changed, SECONDS_CONNECTED)
    except RedisError as error:
        logger.warning("Cannot note who is connected: %r", error)
        found = {}
    return {
        game_id: {user_id for user_id in users if max(found.get(_key(game_id, user_id), {}).values(), default=0) > now}
        for game_id, users in seated.items()
    }


def _key(game_id: int, user_id: int) -> str:
    return f"pages.{game_id}.{user_id}"
