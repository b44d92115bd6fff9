from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import User
from games.chat_apps.models import ChatLimit, Reply, TelegramCode, TelegramLink
from games.chat_apps.telegram.replies import WORTH_SENDING_FOR


def data_of(user: User) -> list[Any]:
    """For the download of a player's own data."""
    return list(TelegramLink.objects.filter(user=user).values("chat_id", "title", "is_a_way_in", "created_at"))


def expired() -> Iterator[QuerySet[Any]]:
    yield TelegramCode.objects.filter(until__lt=timezone.now())
    yield ChatLimit.objects.filter(not_before__lt=timezone.now())
    yield Reply.objects.filter(created_at__lt=timezone.now() - WORTH_SENDING_FOR)
