"""How often one player may do a thing. allauth limits signing up, logging in and resetting by itself."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter

from games.accounts.models import User
from games.engine.refusals import Code, Refused, TooFast

logger = logging.getLogger(__name__)

CHAT = RateLimitItemPerMinute(settings.LIMITS["chat"], namespace="chat")
TABLES = RateLimitItemPerMinute(settings.LIMITS["tables"], 10, namespace="tables")
INVITATIONS = RateLimitItemPerHour(settings.LIMITS["invitations"], namespace="invitations")
REPORTS = RateLimitItemPerHour(settings.LIMITS["reports"], namespace="reports")
GROUPS = RateLimitItemPerHour(settings.LIMITS["groups"], namespace="groups")
WRONG_CODES = RateLimitItemPerMinute(settings.LIMITS["wrong_codes"], namespace="wrong_codes")
TVS = RateLimitItemPerMinute(settings.LIMITS["tvs"], namespace="tvs")

SECONDS_OFF_AFTER_A_FAULT = 5  # or calls that wait for a frozen Redis would take all the API's threads
_failed_at = -math.inf


@cache
def limiter() -> MovingWindowRateLimiter:
    if settings.REDIS_URL:
        return MovingWindowRateLimiter(
            RedisStorage(settings.REDIS_URL, wrap_exceptions=True, **settings.REDIS_TIMEOUTS)
        )
    return MovingWindowRateLimiter(MemoryStorage())


def too_many_requests(request: HttpRequest) -> HttpResponse:
    """For allauth's limits, whose windows are all a minute long."""
    response = render(request, "429.html", status=429)
    response["Retry-After"] = "60"
    return response


def check(user: User, limit: RateLimitItem) -> None:
    """Counts one more try. Call it before taking a game's lock, since it may wait for Redis."""
    _check(str(user.pk), limit)


def check_address(request: HttpRequest, limit: RateLimitItem) -> None:
    _check(get_adapter().get_client_ip(request), limit)


@contextmanager
def guessing(request: HttpRequest) -> Iterator[None]:
    """Around the search for a typed code. Only wrong ones count, but after too many a right one is refused too."""
    address = get_adapter().get_client_ip(request)
    _check(address, WRONG_CODES, counts=False)
    try:
        yield
    except Refused as refused:
        if refused.code == Code.NO_SUCH_CODE:
            _check(address, WRONG_CODES)
        raise


def _check(who: str, limit: RateLimitItem, *, counts: bool = True) -> None:
    global _failed_at
    if not settings.RATE_LIMITS or time.monotonic() - _failed_at < SECONDS_OFF_AFTER_A_FAULT:
        return
    try:
        if not (limiter().hit if counts else limiter().test)(limit, who):
            raise TooFast(max(1, math.ceil(limiter().get_window_stats(limit, who).reset_time - time.time())))
    except StorageError as error:
        _failed_at = time.monotonic()
        logger.warning("Rate limits are off while Redis does not answer: %r", error)
