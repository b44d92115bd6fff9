"""Who is connected. For tables it lives in the cache: losing it costs only a dot beside a name."""

import logging
import time
from collections import Counter
from collections.abc import Iterable

from django.core.cache import cache
from redis import RedisError

logger = logging.getLogger(__name__)

SECONDS = 30

open_sockets: Counter[int] = Counter()  # on this process, by user


def note_page(game_id: int, user_id: int, page: str, *, is_open: bool) -> None:
    """A player may have several pages open, and stays connected until the last one goes."""
    key, now = _key(game_id, user_id), time.time()
    try:
        pages = {other: until for other, until in cache.get(key, {}).items() if other != page and until > now}
        cache.set(key, {**pages, page: now + SECONDS} if is_open else pages, SECONDS)
    except RedisError as error:
        logger.warning("Cannot note who is connected: %r", error)


def connected(game_id: int, user_ids: Iterable[int]) -> set[int]:
    keys = {_key(game_id, user_id): user_id for user_id in user_ids}
    try:
        found = cache.get_many(keys)
    except RedisError:
        return set()
    return {keys[key] for key, pages in found.items() if max(pages.values(), default=0) > time.time()}


def _key(game_id: int, user_id: int) -> str:
    return f"pages.{game_id}.{user_id}"
