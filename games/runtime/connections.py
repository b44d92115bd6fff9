"""Who is connected. For tables it lives in the cache: losing it costs only a dot beside a name."""

import logging
import time
from collections import Counter
from collections.abc import Iterable, Mapping

from django.core.cache import cache
from redis import RedisError

logger = logging.getLogger(__name__)

SECONDS = 30

open_sockets: Counter[int] = Counter()  # on this process, by user


def note_pages(pages: Iterable[tuple[int, int, str, bool]], seated: Mapping[int, Iterable[int]]) -> dict[int, set[int]]:
    """Each page is a game, a user, its own name, and whether it is open. Returns who is connected to each game.

    A player may have several pages open, and stays connected until the last one goes.
    """
    now, changed = time.time(), {}
    try:
        found = cache.get_many([_key(game_id, user_id) for game_id, users in seated.items() for user_id in users])
        for game_id, user_id, page, is_open in pages:
            key = _key(game_id, user_id)
            others = {other: until for other, until in found.get(key, {}).items() if other != page and until > now}
            found[key] = changed[key] = {**others, page: now + SECONDS} if is_open else others
        cache.set_many(changed, SECONDS)
    except RedisError as error:
        logger.warning("Cannot note who is connected: %r", error)
        found = {}
    return {
        game_id: {user_id for user_id in users if max(found.get(_key(game_id, user_id), {}).values(), default=0) > now}
        for game_id, users in seated.items()
    }


def _key(game_id: int, user_id: int) -> str:
    return f"pages.{game_id}.{user_id}"
