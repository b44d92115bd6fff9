"""How often one player may do a thing. allauth limits signing up, logging in and resetting by itself."""

import logging
import math
import time

from django.conf import settings
from django.utils.module_loading import import_string
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.errors import StorageError

from games.refusals import TooFast
from unosite.accounts.models import User

logger = logging.getLogger(__name__)

CHAT = RateLimitItemPerMinute(settings.LIMITS["chat"], namespace="chat")
TABLES = RateLimitItemPerMinute(settings.LIMITS["tables"], 10, namespace="tables")
INVITATIONS = RateLimitItemPerHour(settings.LIMITS["invitations"], namespace="invitations")
REPORTS = RateLimitItemPerHour(settings.LIMITS["reports"], namespace="reports")
GROUPS = RateLimitItemPerHour(settings.LIMITS["groups"], namespace="groups")

SECONDS_OFF_AFTER_A_FAULT = 5  # or calls that wait for a frozen Redis would take all the API's threads
_failed_at = -math.inf


def check_pace(user: User, limit: RateLimitItem) -> None:
    """Counts one more try. Call it before taking a game's lock, since it may wait for Redis."""
    global _failed_at
    if not settings.RATE_LIMITS or time.monotonic() - _failed_at < SECONDS_OFF_AFTER_A_FAULT:
        return
    limiter = import_string(settings.RATE_LIMITER)()
    try:
        if not limiter.hit(limit, str(user.pk)):
            raise TooFast(max(1, math.ceil(limiter.get_window_stats(limit, str(user.pk)).reset_time - time.time())))
    except StorageError as error:
        _failed_at = time.monotonic()
        logger.warning("Rate limits are off while Redis does not answer: %r", error)
