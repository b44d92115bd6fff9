"""The outbox. A notification is written in the transaction of what it tells, so a crash neither drops nor invents one.

It is then leased, sent outside any transaction, and only then deleted, so a crash at that point repeats it.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime, timedelta
from functools import cache

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone, translation
from django.utils.module_loading import import_string

from games.accounts.models import User
from games.engine.deciding.state import NotificationPosted, NotificationsWithdrawn
from games.infra.celery import PeriodicTask, app, is_stopping
from games.infra.threads import giving_way
from games.models import Notification
from games.notifications.base import Kind, NotBefore, TooSoon, Transport, Words
from games.notifications.kinds import KINDS

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
FIRST_RETRY_WAIT = timedelta(seconds=10)
MAX_RETRY_WAIT = timedelta(minutes=10)
GIVEN_UP_AFTER = timedelta(days=4)  # as RFC 5321 advises


@cache
def transports() -> dict[str, Transport]:
    """By channel."""
    return {each.channel: each() for each in map(import_string, settings.NOTIFICATION_TRANSPORTS)}


def _reached(user_ids: Collection[int]) -> dict[str, Collection[int]]:
    return {channel: transport.reaches(user_ids) for channel, transport in transports().items()} if user_ids else {}


def write(game_id: int, effects: Sequence[NotificationPosted | NotificationsWithdrawn]) -> None:
    """What a change of that game has posted and withdrawn, in order."""
    posted: list[Notification] = []
    reached = _reached({effect.user_id for effect in effects if isinstance(effect, NotificationPosted)})
    for effect in effects:
        if isinstance(effect, NotificationPosted):
            about = {"game_id": game_id, "kind": effect.kind, "user_id": effect.user_id}
            for channel in (channel for channel, people in reached.items() if effect.user_id in people):
                delay = transports()[channel].delay if KINDS[effect.kind].is_delayed else timedelta()
                posted.append(Notification(channel=channel, due_at=effect.due_at + delay, **about))
        else:
            Notification.objects.bulk_create(posted)
            posted, which = [], {"game": game_id, "kind": effect.kind, "user__in": effect.user_ids}
            Notification.objects.filter(**{key: value for key, value in which.items() if value is not None}).delete()
    Notification.objects.bulk_create(posted)


def post(
    kind: type[Kind],
    topic: str,
    users: Iterable[User],
    words_for: Callable[[User], Words],
    true_until: datetime | None = None,
) -> None:
    """For one that is about no game. `words_for` runs in each reader's language and time zone."""
    notifications, about = [], {"kind": kind.name, "topic": topic, "due_at": timezone.now(), "true_until": true_until}
    readers = list(users)
    reached = _reached({user.pk for user in readers})
    for user in readers:
        with translation.override(user.reading_language), timezone.override(user.time_zone or None):
            letter = words_for(user)
        channels = [channel for channel, people in reached.items() if user.pk in people]
        notifications += [Notification(user=user, channel=channel, letter=letter, **about) for channel in channels]
    Notification.objects.bulk_create(notifications, batch_size=500)


def withdraw(kind: type[Kind], topic: str) -> None:
    Notification.objects.filter(kind=kind.name, topic=topic).delete()


@app.task(name="games.deliver_all", base=PeriodicTask)
def deliver_all() -> None:
    """Each channel has a task of its own, so that a slow one holds up no other."""
    for channel in transports():
        deliver.apply_async((channel,), expires=settings.BEAT_EXPIRES_SECONDS)


@app.task(name="games.deliver", base=PeriodicTask)
def deliver(channel: str) -> None:
    for notifications in giving_way(iter(lambda: [] if is_stopping() else _lease_next(channel), [])):
        _deliver(notifications)


def _lease_next(channel: str) -> list[Notification]:
    now = timezone.now()
    free = Notification.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), channel=channel)
    if not free.filter(due_at__lte=now).exists():
        return []  # without taking SQLite's one write lock
    with transaction.atomic():
        free = free.select_for_update(skip_locked=True).order_by("due_at", "pk")
        notifications = list(free.filter(due_at__lte=now)[:1])
        if notifications and transports()[channel].joins_several and KINDS[notifications[0].kind].title_of_several:
            notifications = list(free.filter(user=notifications[0].user_id, kind=notifications[0].kind))
        _rows(notifications).update(leased_until=now + LEASE)
    return notifications


def _deliver(notifications: list[Notification]) -> None:
    kinds, transport = [KINDS[each.kind](each) for each in notifications], transports()[notifications[0].channel]
    first, user, now = kinds[0], kinds[0].user, timezone.now()
    if not user.is_active or user.is_banned or not first.is_wanted(user, transport) or first.is_no_news():
        _rows(notifications).delete()
        return
    if (later := first.good_time(now)) > now:
        _rows(notifications).update(due_at=later, leased_until=None)
        return
    try:
        with translation.override(user.reading_language), timezone.override(user.time_zone or None):
            transport.send(user, kinds)
    except TooSoon as soon:
        _rows(notifications).update(due_at=soon.time, leased_until=None)
    except Exception as error:
        _put_off(notifications, error)
    else:
        _rows(notifications).delete()


def _put_off(notifications: list[Notification], error: Exception) -> None:
    first, now = notifications[0], timezone.now()
    if _rows(notifications).filter(failing_since__lte=now - GIVEN_UP_AFTER).delete()[0]:
        logger.error("A notification (%s) is given up after %s days: %r", first, GIVEN_UP_AFTER.days, error)
    else:
        logger.warning("A notification (%s) is put off: %r", first, error, exc_info=not isinstance(error, OSError))
    due_at = now + min(FIRST_RETRY_WAIT * 2 ** min(first.failures, 10), MAX_RETRY_WAIT)
    if isinstance(error, NotBefore):
        due_at = max(due_at, error.time)
    since = Coalesce("failing_since", now)
    _rows(notifications).update(due_at=due_at, leased_until=None, failures=first.failures + 1, failing_since=since)


def _rows(notifications: list[Notification]) -> QuerySet[Notification]:
    return Notification.objects.filter(pk__in=[notification.pk for notification in notifications])
