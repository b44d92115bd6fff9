"""Comings and goings at the site's pages. They are no change to a game, so most need no lock.

Who is connected to a table lives in the cache, since losing that costs only a dot beside a name.
"""

import logging
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.core.cache import cache
from django.db import connection
from django.db.models.functions import Greatest
from django.utils import timezone
from redis import RedisError

from games.accounts.models import Banner, User
from games.engine.deciding import alone
from games.engine.deciding.state import PRESENCE
from games.engine.refusals import Refused
from games.infra import faults
from games.infra.sql import fetch_for, row_lock
from games.infra.threads import Batches
from games.models import Player
from games.tables import queries
from games.tables.writing.locking import locked

logger = logging.getLogger(__name__)

SECONDS_CONNECTED = 30
SECONDS_TO_GATHER = 0.1  # heartbeats that come this close together share their queries


class Seen(NamedTuple):
    """The last that a page showed while it was visible."""

    move: int = 0
    version: int = 0


class Heartbeat(NamedTuple):
    """The last three are for a table's page."""

    user_id: int
    is_visible: bool
    game_id: int = 0
    page: str = ""  # its own name
    is_last: bool = False  # as that page closes


class Heard(NamedTuple):
    waiting: frozenset[int]  # the games that wait for the user
    connected: list[int]  # the seats that have the table's page open


def arrive(user: User, language: str, time_zone: str) -> frozenset[int]:
    """As a page connects. Returns the games that wait for the user."""
    with faults.if_possible():
        user.note_browser(language, time_zone)
    return frozenset(queries.awaiting(user))


def note_heartbeats(beats: Sequence[Heartbeat]) -> list[Heard]:
    _note_present({beat.user_id for beat in beats if beat.is_visible})
    connected = _note_pages([beat for beat in beats if beat.page])
    waiting = queries.read_games_awaiting({beat.user_id for beat in beats})
    return [Heard(frozenset(waiting[beat.user_id]), connected.get(beat.game_id, [])) for beat in beats]


heartbeats = Batches(note_heartbeats, SECONDS_TO_GATHER)


def _note_present(user_ids: Collection[int]) -> None:
    """An account that is locked waits for its next heartbeat, and holds up nobody else's."""
    free = f"SELECT id FROM accounts_user WHERE id {{}} {row_lock('FOR NO KEY UPDATE SKIP LOCKED')}"
    until = connection.ops.adapt_datetimefield_value(timezone.now() + PRESENCE)
    with faults.if_possible():
        fetch_for(f"UPDATE accounts_user SET present_until = %s WHERE id IN ({free}) RETURNING id", user_ids, until)


def note_seen(user: User, game_id: int, seen: Seen) -> None:
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user, seen_version__lte=seen.version).update(
            seen_move=Greatest("seen_move", seen.move), seen_version=seen.version
        )


def note_page_heard(user: User, game_id: int, *, at_a_full_table: bool = False) -> None:
    """It keeps a host from losing the table, an order from cutting for someone who looked, and a lone game going."""
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user).update(page_heard_at=timezone.now())
        if at_a_full_table:
            with suppress(Refused), locked(game_id):
                pass  # which works out again when hosting passes


def note_lone_page(user: User, game_id: int, *, is_there: bool) -> None:
    """Stops or starts the clock of a game alone against bots."""
    with faults.if_possible(), suppress(Refused), locked(game_id) as table:
        (alone.page_came if is_there else alone.page_went)(table, table.player(user))


def note_chat_read(user: User, game_id: int, number: int) -> None:
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user, seen_chat__lt=number).update(seen_chat=number)


def note_end_seen(user: User, game_id: int) -> None:
    with faults.if_possible():
        Player.objects.filter(game=game_id, user=user, missed_the_end=True).update(missed_the_end=False)


def note_cancelling_seen(user: User, game_id: int) -> None:
    with faults.if_possible():
        user.banners.filter(kind=Banner.Kind.CANCELLED, reason=f"#{game_id}").delete()


def _note_pages(beats: Sequence[Heartbeat]) -> dict[int, list[int]]:
    """Returns the seats that are connected to each of their games.

    A player may have several pages open, and stays connected until the last one goes.
    """
    now, changed, seats = time.time(), {}, queries.read_seat_numbers({beat.game_id for beat in beats})
    try:
        found = cache.get_many([_key(game_id, user_id) for game_id, users in seats.items() for user_id in users])
        for beat in (beat for beat in beats if beat.user_id in seats[beat.game_id]):
            key = _key(beat.game_id, beat.user_id)
            others = {page: until for page, until in found.get(key, {}).items() if page != beat.page and until > now}
            found[key] = changed[key] = others if beat.is_last else {**others, beat.page: now + SECONDS_CONNECTED}
        cache.set_many(changed, SECONDS_CONNECTED)
    except RedisError as error:
        logger.warning("Cannot note who is connected: %r", error)
        found = {}
    open_ones = {key for key, pages in found.items() if max(pages.values(), default=0) > now}
    return {
        game_id: sorted(seat for user_id, seat in users.items() if _key(game_id, user_id) in open_ones)
        for game_id, users in seats.items()
    }


def _key(game_id: int, user_id: int) -> str:
    return f"pages.{game_id}.{user_id}"
