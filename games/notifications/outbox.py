import logging
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone, translation

from games.accounts.models import User
from games.engine.deciding.state import rest_of
from games.infra.celery import PeriodicTask, app, is_stopping
from games.infra.threads import giving_way
from games.models import Game, Invitation, Notification
from games.notifications import email, push
from games.notifications.kinds import Words
from games.notifications.push import NotBefore

logger = logging.getLogger(__name__)

SENDERS = {Notification.Channel.EMAIL: email.send, Notification.Channel.PUSH: push.send}
LEASE = timedelta(minutes=5)
FIRST_RETRY_WAIT = timedelta(seconds=10)
MAX_RETRY_WAIT = timedelta(minutes=10)
GIVEN_UP_AFTER = timedelta(days=4)  # as RFC 5321 advises


def post(
    kind: Notification.Kind,
    topic: str,
    users: Iterable[User],
    write: Callable[[User], Words],
    true_until: datetime | None = None,
) -> None:
    """In the transaction of what it tells. `write` runs in each reader's language and time zone."""
    notifications, about = [], {"kind": kind, "topic": topic, "due_at": timezone.now(), "true_until": true_until}
    for user in users:
        with translation.override(user.reading_language), timezone.override(user.time_zone or None):
            letter = write(user)
        notifications += [
            Notification(user=user, channel=channel, letter=letter, **about) for channel in Notification.Channel
        ]
    Notification.objects.bulk_create(notifications, batch_size=500)


def withdraw(kind: Notification.Kind, topic: str) -> None:
    Notification.objects.filter(kind=kind, topic=topic).delete()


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
        if notifications and (channel, notifications[0].kind) == (Notification.Channel.EMAIL, Notification.Kind.TURN):
            notifications = list(free.filter(user=notifications[0].user_id, kind=Notification.Kind.TURN))
        _rows(notifications).update(leased_until=now + LEASE)
    return notifications


def _deliver(notifications: list[Notification]) -> None:
    first, now = notifications[0], timezone.now()
    user = first.user
    if not user.is_active or user.is_banned or str(first) in user.notifications_off or _is_no_news(first):
        _rows(notifications).delete()
        return
    if (later := _good_time(first, now)) > now:
        _rows(notifications).update(due_at=later, leased_until=None)
        return
    try:
        with translation.override(user.reading_language), timezone.override(user.time_zone or None):
            SENDERS[Notification.Channel(first.channel)](user, notifications)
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


def _is_no_news(notification: Notification) -> bool:
    """One that comes too late, an invitation from someone blocked since, or a deal or an end that they watched."""
    if notification.game is None:
        return notification.true_until is not None and notification.true_until <= timezone.now()
    if notification.kind == Notification.Kind.MOVED:
        return (
            notification.game.status != Game.Status.WAITING
            or not notification.game.players.filter(user=notification.user).exists()
        )
    if notification.kind == Notification.Kind.DEALT:
        return (
            notification.game.is_over
            or notification.game.players.filter(user=notification.user, seen_move__gt=0).exists()
        )
    if notification.kind == Notification.Kind.INVITED:
        return not Invitation.awaiting(notification.user).filter(game=notification.game_id).exists()
    if notification.kind != Notification.Kind.OVER or notification.game.winner is None:
        return False
    seen = notification.game.players.filter(user=notification.user).values_list("seen_move", flat=True).first()
    return not notification.game.moves.filter(number__gt=seen or 0).exists()


def _good_time(notification: Notification, now: datetime) -> datetime:
    """Not while they are present or asleep, and not of a turn on vacation or just before a plan takes it."""
    user, deadline = notification.user, notification.game and notification.game.deadline
    if _cannot_wait(notification):
        return max(now, user.present_until or now)
    if notification.kind == Notification.Kind.TURN and deadline and now - LEASE < deadline <= now:
        now += FIRST_RETRY_WAIT
    rest = rest_of(user, with_vacation=notification.kind == Notification.Kind.TURN)
    return rest.awake_from(max(now, user.present_until or now))


def _cannot_wait(notification: Notification) -> bool:
    """The start of a live game, which will be over by the morning."""
    is_live = (
        notification.game.pace == Game.Pace.LIVE if notification.game else notification.letter.get("is_live", False)
    )
    return is_live and notification.kind in (
        Notification.Kind.REMINDER,
        Notification.Kind.DEALT,
        Notification.Kind.FULL,
    )


def _rows(notifications: list[Notification]) -> QuerySet[Notification]:
    return Notification.objects.filter(pk__in=[notification.pk for notification in notifications])
