import logging

import kombu.exceptions
import pytest
import redis
from celery.beat import SchedulingError

from unosite.logs import SECONDS_BETWEEN_REDIS_LINES, SayOnceThatRedisIsAway


def while_handling(first, error):
    error.__context__ = first
    return error


def logged(log, error):
    record = logging.makeLogRecord({"msg": "It failed.", "exc_info": (type(error), error, None)})
    return logging.Formatter().format(record) if log.filter(record) else None


@pytest.mark.parametrize(
    "error",
    [
        redis.ConnectionError("gone"),
        redis.TimeoutError("gone"),
        while_handling(kombu.exceptions.OperationalError("gone"), SchedulingError()),
    ],
)
def test_a_redis_that_is_away_is_one_line_a_minute(error):
    log, line = SayOnceThatRedisIsAway(), "Redis does not answer (said at most once a minute): gone"
    assert [logged(log, error), logged(log, error)] == [line, None]
    log.said_at -= SECONDS_BETWEEN_REDIS_LINES
    assert logged(log, error) == line


@pytest.mark.parametrize(
    "bug",
    [
        ConnectionError("a mail server's"),
        redis.ResponseError("WRONGTYPE"),
        while_handling(redis.ConnectionError(), KeyError()),
        while_handling(TypeError(), SchedulingError()),
    ],
)
def test_any_other_error_keeps_its_traceback(bug):
    log = SayOnceThatRedisIsAway()
    logged(log, redis.ConnectionError())
    assert type(bug).__name__ in logged(log, bug)
