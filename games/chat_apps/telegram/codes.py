"""Single-use codes: for linking an account or a group, and for logging in."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import User, digest_of
from games.chat_apps.models import TelegramCode, TelegramLink
from games.chat_apps.telegram import bot
from games.groups import access
from games.groups.models import Group

Purpose = TelegramCode.Purpose
LASTS = timedelta(minutes=10)


def issue(user: User, purpose: Purpose, group: Group | None = None) -> str:
    """It replaces the last of its kind. A link to a bot can carry 64 of these characters."""
    secret, about = secrets.token_urlsafe(24), {"user": user, "purpose": purpose, "group": group}
    TelegramCode.objects.filter(**about).delete()
    TelegramCode.objects.create(digest=digest_of(secret), until=timezone.now() + LASTS, **about)
    return secret


def find(secret: str) -> QuerySet[TelegramCode]:
    codes = TelegramCode.objects.filter(digest=digest_of(secret), until__gt=timezone.now(), user__is_active=True)
    return codes.select_related("user", "group")


def spend(code: TelegramCode) -> bool:
    """Of two who try at once, one is told yes."""
    return bool(TelegramCode.objects.filter(pk=code.pk).delete()[0])


def link_for(user: User, *, is_a_way_in: bool) -> str:
    """The address that opens the bot. For a way in, the caller has seen proof."""
    known = bot.known()
    return known.link(f"start={issue(user, Purpose.WAY_IN if is_a_way_in else Purpose.NOTIFICATIONS)}")


def group_link_for(user: User, group_id: int) -> str:
    group, known = access.organised_by(user, group_id), bot.known()
    return known.link(f"startgroup={issue(user, Purpose.GROUP, group)}")


def unlink(user: User) -> None:
    TelegramCode.objects.filter(user=user, group=None).delete()
    TelegramLink.objects.filter(user=user).delete()
