"""Notices that are about no game. A game's own are posted by `deciding.outbox`."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NotRequired, TypedDict

from django.utils import timezone, translation

from games.models import Notice
from unosite.accounts.models import User

NAMES = "{names}"  # in a line, for the names that its `people` have when it is sent


class Words(TypedDict):
    about: str
    lines: list[str]
    path: str
    people: NotRequired[list[int]]  # users' ids
    is_live: NotRequired[bool]  # it tells of a live game, so quiet hours do not hold it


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
