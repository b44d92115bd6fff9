"""Housekeeping, so that a site can run for years: backups, what has expired, and what a crash has left."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.accounts.models import KeptMute, User
from games.chat_apps import queries as chat_apps
from games.infra.celery import PeriodicTask, app
from games.infra.threads import delete_in_batches, giving_way
from games.models import Game, IdempotencyKey, Invitation, Outage, Player
from games.profiles import closing, game_updates
from games.screens import services as screens
from games.site.backups import local
from games.web import idempotency

LESSONS_KEPT_FOR = timedelta(days=1)
UNPLAYED_KEPT_FOR = timedelta(days=30)
OUTAGES_MATTER_FOR = timedelta(days=365)  # far longer than any clock can run, vacations included


@app.task(name="games.back_up", base=PeriodicTask)
def back_up() -> None:
    local.keep_up()


@app.task(name="games.finish_game_updates", base=PeriodicTask)
def finish_game_updates() -> None:
    game_updates.finish_left_over()
    closing.finish_left_over()


@app.task(name="games.prune", base=PeriodicTask)
def prune() -> None:
    for expired in _expired():
        delete_in_batches(expired)
    for user in giving_way(list(_never_played())):
        if _never_played().contains(user):  # still
            closing.close_account(user)


def _never_played() -> QuerySet[User]:
    """Accounts of a name alone that were dealt no game, wait for none, and have not been seen for a while."""
    long_ago = timezone.now() - UNPLAYED_KEPT_FOR
    seats = Player.objects.filter(Q(ended=False) | Q(game__started_at__isnull=False), user=OuterRef("pk"))
    unplayed = User.objects.filter(~Exists(seats), name_only=True, is_staff=False, date_joined__lt=long_ago)
    unplayed = unplayed.exclude(memberships__group__round_at__isnull=False)
    return unplayed.exclude(last_login__gt=long_ago).exclude(present_until__gt=long_ago)


def _expired() -> Iterator[QuerySet[Any]]:
    now = timezone.now()
    yield Session.objects.filter(expire_date__lt=now)
    yield UserSession.objects.exclude(Exists(Session.objects.filter(pk=OuterRef("session_key"))))
    yield IdempotencyKey.objects.filter(at__lt=now - idempotency.KEPT_FOR)
    yield screens.forgotten()
    yield from chat_apps.expired()
    yield KeptMute.objects.filter(until__lt=now)
    yield Outage.objects.filter(ended_at__lt=now - OUTAGES_MATTER_FOR)
    yield Game.objects.filter(lesson=True, ended_at__lt=now - LESSONS_KEPT_FOR)
    yield Invitation.objects.exclude(game__status=Game.Status.WAITING)
