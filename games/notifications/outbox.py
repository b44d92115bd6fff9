import logging
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone, translation

from games.accounts.models import User
from games.engine.deciding.state import rest_of
from games.infra.celery import Repeated, app, is_stopping
from games.infra.threads import giving_way
from games.models import Game, Invitation, Notice
from games.notifications import email, push
from games.notifications.kinds import Words
from games.notifications.push import NotBefore

logger = logging.getLogger(__name__)

SENDERS = {Notice.Channel.EMAIL: email.send, Notice.Channel.PUSH: push.send}
LEASE = timedelta(minutes=5)
FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(minutes=10)
GIVEN_UP_AFTER = timedelta(days=4)  # as RFC 5321 advises


def post(
    kind: Notice.Kind,
    topic: str,
    users: Iterable[User],
    write: Callable[[User], Words],
    true_until: datetime | None = None,
) -> None:
    """In the transaction of what it tells. `write` runs in each reader's language and time zone."""
    notices, about = [], {"kind": kind, "topic": topic, "due_at": timezone.now(), "true_until": true_until}
    for user in users:
        with translation.override(user.reading_language), timezone.override(user.time_zone or None):
            letter = write(user)
        notices += [Notice(user=user, channel=channel, letter=letter, **about) for channel in Notice.Channel]
    Notice.objects.bulk_create(notices, batch_size=500)


def withdraw(kind: Notice.Kind, topic: str) -> None:
    Notice.objects.filter(kind=kind, topic=topic).delete()


@app.task(name="games.deliver", base=Repeated)
def deliver(channel: str) -> None:
    for notices in giving_way(iter(lambda: [] if is_stopping() else _lease_next(channel), [])):
        _deliver(notices)


def _lease_next(channel: str) -> list[Notice]:
    now = timezone.now()
    free = Notice.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now), channel=channel)
    if not free.filter(due_at__lte=now).exists():
        return []  # without taking SQLite's one write lock
    with transaction.atomic():
        free = free.select_for_update(skip_locked=True).order_by("due_at", "pk")
        notices = list(free.filter(due_at__lte=now)[:1])
        if notices and (channel, notices[0].kind) == (Notice.Channel.EMAIL, Notice.Kind.TURN):
            notices = list(free.filter(user=notices[0].user_id, kind=Notice.Kind.TURN))
        _rows(notices).update(leased_until=now + LEASE)
    return notices


def _deliver(notices: list[Notice]) -> None:
    first, now = notices[0], timezone.now()
    user = first.user
    if not user.is_active or user.is_banned or str(first) in user.notices_off or _is_no_news(first):
        _rows(notices).delete()
        return
    if (later := _good_time(first, now)) > now:
        _rows(notices).update(due_at=later, leased_until=None)
        return
    try:
        with translation.override(user.reading_language), timezone.override(user.time_zone or None):
            SENDERS[Notice.Channel(first.channel)](user, notices)
    except Exception as error:
        _put_off(notices, error)
    else:
        _rows(notices).delete()


def _put_off(notices: list[Notice], error: Exception) -> None:
    first, now = notices[0], timezone.now()
    if _rows(notices).filter(failing_since__lte=now - GIVEN_UP_AFTER).delete()[0]:
        logger.error("A notice (%s) is given up after %s days: %r", first, GIVEN_UP_AFTER.days, error)
    else:
        logger.warning("A notice (%s) is put off: %r", first, error, exc_info=not isinstance(error, OSError))
    due_at = now + min(FIRST_RETRY * 2 ** min(first.failures, 10), LONGEST_RETRY)
    if isinstance(error, NotBefore):
        due_at = max(due_at, error.time)
    since = Coalesce("failing_since", now)
    _rows(notices).update(due_at=due_at, leased_until=None, failures=first.failures + 1, failing_since=since)


def _is_no_news(notice: Notice) -> bool:
    """One that comes too late, an invitation from someone blocked since, or a deal or an end that they watched."""
    if notice.game is None:
        return notice.true_until is not None and notice.true_until <= timezone.now()
    if notice.kind == Notice.Kind.MOVED:
        return notice.game.status != Game.Status.WAITING or not notice.game.players.filter(user=notice.user).exists()
    if notice.kind == Notice.Kind.DEALT:
        return notice.game.is_over or notice.game.players.filter(user=notice.user, seen_move__gt=0).exists()
    if notice.kind == Notice.Kind.INVITED:
        return not Invitation.awaiting(notice.user).filter(game=notice.game_id).exists()
    if notice.kind != Notice.Kind.OVER or notice.game.winner is None:
        return False
    seen = notice.game.players.filter(user=notice.user).values_list("seen_move", flat=True).first()
    return not notice.game.moves.filter(number__gt=seen or 0).exists()


def _good_time(notice: Notice, now: datetime) -> datetime:
    """Not while they are present or asleep, and no turn notice on vacation or just before a plan takes that turn."""
    user, deadline = notice.user, notice.game and notice.game.deadline
    if _cannot_wait(notice):
        return max(now, user.present_until or now)
    if notice.kind == Notice.Kind.TURN and deadline and now - LEASE < deadline <= now:
        now += FIRST_RETRY
    rest = rest_of(user, with_vacation=notice.kind == Notice.Kind.TURN)
    return rest.awake_from(max(now, user.present_until or now))


def _cannot_wait(notice: Notice) -> bool:
    """The start of a live game, which will be over by the morning."""
    is_live = notice.game.pace == Game.Pace.LIVE if notice.game else notice.letter.get("is_live", False)
    return is_live and notice.kind in (Notice.Kind.REMINDER, Notice.Kind.DEALT, Notice.Kind.FULL)


def _rows(notices: list[Notice]) -> QuerySet[Notice]:
    return Notice.objects.filter(pk__in=[notice.pk for notice in notices])
