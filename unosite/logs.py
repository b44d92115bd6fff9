import logging
import math
import re
import time
from http import HTTPStatus

from celery.beat import SchedulingError

from games.infra import faults

SECONDS_BETWEEN_REDIS_LINES = 60

# A seed, an API token, a card, or the secret part of a link, a bot's address or a webhook's.
SECRETS = re.compile(
    r"\b[0-9a-f]{64}\b|\buno_[\w-]{43}|\b(?:red|yellow|green|blue)-(?:\d|skip|reverse|draw2)\b|\bwild(?:-draw4)?\b"
    r"|(?<=/u/)[^/\s]+|(?<=/join/)[^/\s]+|(?<=/back/)[^/\s]+|(?<=/key/)[^/\s]+|(?<=/confirm-email/)[^/\s]+"
    r"|(?<=/first-start/)[^/\s]+|(?<=/from-telegram/)[^/\s]+|(?<=/bot)\d+(?::|%3A)[\w-]+|(?<=/webhooks/)\d+/[\w-]+"
)


class Redacting(logging.Formatter):
    """We log no secret on purpose, but a database error can quote a whole row."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("[hidden]", super().format(record))


class NameTheSiteUrl(logging.Filter):
    """Django's own advice names ALLOWED_HOSTS, which a host of this site cannot set."""

    def filter(self, record: logging.LogRecord) -> bool:
        refused = re.split(" You may need| If that is", record.getMessage())[0]  # each `django.setup` adds this filter
        record.msg, record.args = "%s If that is this site's address, set UNO_SITE_URL to it.", (refused,)
        record.exc_info = None
        return True


class LeaveOut503s(logging.Filter):
    """Django logs the address of each, with every look of a monitor. The site logs their cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        return getattr(record, "status_code", None) != HTTPStatus.SERVICE_UNAVAILABLE or bool(record.exc_info)


class SayOnceThatRedisIsAway(logging.Filter):
    """Celery would log a traceback for each try to reach it, and the site a line for each push."""

    said_at = -math.inf

    def filter(self, record: logging.LogRecord) -> bool:
        raised = record.exc_info[1] if record.exc_info else None
        if isinstance(raised, SchedulingError):  # beat wraps whatever kept it from sending a task
            raised = raised.__context__
        suspects = [raised] if raised else record.args or ()
        error = next(filter(faults.is_redis_away, suspects), None)
        if error is None:
            return True
        if time.monotonic() - self.said_at < SECONDS_BETWEEN_REDIS_LINES:
            return False
        self.said_at = time.monotonic()
        record.msg, record.args = "Redis does not answer (said at most once a minute): %s", (str(error),)
        record.exc_info = record.exc_text = None
        return True
