"""Where tries are counted, and the page for whoever has had too many."""

from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter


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
