"""Removes what has expired, a little at a time, so that a site can run for years."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.actions import intents
from games.models import Game, Invitation, Outage, Receipt
from games.runtime.threads import giving_way
from unosite.accounts.models import KeptMute

BATCH = 500
OUTAGES_MATTER_FOR = timedelta(days=365)  # far longer than any clock can run, vacations included


def prune() -> None:
    for expired in _expired():
        delete_in_batches(expired)


def delete_in_batches(rows: QuerySet[Any]) -> None:
    keys = list(rows.values_list("pk", flat=True))
    for first in giving_way(range(0, len(keys), BATCH)):
        rows.filter(pk__in=keys[first : first + BATCH]).delete()


def _expired() -> Iterator[QuerySet[Any]]:
    now = timezone.now()
    yield Session.objects.filter(expire_date__lt=now)
    yield UserSession.objects.exclude(Exists(Session.objects.filter(pk=OuterRef("session_key"))))
    yield Receipt.objects.filter(at__lt=now - intents.KEPT_FOR)
    yield KeptMute.objects.filter(until__lt=now)
    yield Outage.objects.filter(ended_at__lt=now - OUTAGES_MATTER_FOR)
    yield Invitation.objects.exclude(game__status=Game.Status.WAITING)
