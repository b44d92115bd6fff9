"""How often one player may do a thing. allauth limits signing up, logging in and resetting by itself."""

import logging
import math
import time
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter

logger = logging.getLogger(__name__)

CHAT = RateLimitItemPerMinute(settings.LIMITS["chat"], namespace="chat")
TABLES = RateLimitItemPerMinute(settings.LIMITS["tables"], 10, namespace="tables")
INVITATIONS = RateLimitItemPerHour(settings.LIMITS["invitations"], namespace="invitations")
REPORTS = RateLimitItemPerHour(settings.LIMITS["reports"], namespace="reports")


def seconds_to_wait(limit: RateLimitItem, user_id: int) -> int:
    """Counts one more try. 0 means that it is allowed."""
    if not settings.RATE_LIMITS:
        return 0
    try:
        if limiter().hit(limit, str(user_id)):
            return 0
        return max(1, math.ceil(limiter().get_window_stats(limit, str(user_id)).reset_time - time.time()))
    except StorageError as error:
        logger.warning("Rate limits are off while Redis does not answer: %r", error)
        return 0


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
