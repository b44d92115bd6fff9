"""A group's chats on Telegram and Discord: connecting one, and posting to it.

A chat catches up with its group. What it has been told is stored by key, so each piece of news is posted once.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from typing import cast
from zoneinfo import ZoneInfo

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts.models import User
from games.chat_apps import bulletins, news
from games.chat_apps.clients import discord, sending, telegram
from games.chat_apps.messages import Message, Section
from games.chat_apps.models import GroupChat, TelegramCode
from games.engine.refusals import Code, Refused
from games.groups import access
from games.groups.models import Group, Member
from games.models import Game
from games.notifications.base import TooSoon
from games.web.links import absolute

logger = logging.getLogger(__name__)

BULLETIN_AT, TOO_LATE_FOR_IT = time(18), timedelta(hours=4)
DAYTIME = range(8, 22)  # at other hours a post makes no sound
NEWS_LASTS = timedelta(days=1)
LEASE = timedelta(minutes=1)
FIRST_RETRY_WAIT, MAX_RETRY_WAIT = timedelta(seconds=10), timedelta(minutes=10)
GREETING = "greeting"

LOST = gettext_lazy("The news of %(group)s is no longer posted on %(service)s. Connect it again in its settings.")


def connect(organiser: Member, service: GroupChat.Service, address: str, title: str = "") -> None:
    """It replaces the group's last on that service. Connecting the same again brings in the group's present link."""
    group, now = organiser.group, timezone.now()
    group.chats.filter(service=service).exclude(address=address).delete()
    fields = {"address": address, "title": title, "added_by": organiser, "invite": group.invite}
    first = {"created_at": now, "bulletin_due_at": _next_bulletin(organiser.user, now)}
    GroupChat.objects.update_or_create(group=group, service=service, defaults=fields, create_defaults=fields | first)


def set_discord_webhook(user: User, group: Group, address: str | None) -> None:
    """Under the group's lock. With none, it disconnects."""
    if not address:
        group.chats.filter(service=GroupChat.Service.DISCORD).delete()
    elif discord.is_a_webhook(address := address.strip()):
        connect(group.members.get(user=user), GroupChat.Service.DISCORD, address)
    else:
        wrong = _("That is not the address of a webhook (discord_webhook). One begins %(start)s")
        raise Refused(Code.MALFORMED, wrong, start="https://discord.com/api/webhooks/")


def disconnect(user: User, group_id: int, service: str) -> None:
    with access.organising(user, group_id) as group:
        group.chats.filter(service=service).delete()
        TelegramCode.objects.filter(group=group).delete()


def lose(chat: GroupChat) -> None:
    if GroupChat.objects.filter(pk=chat.pk, address=chat.address).delete()[0] and not chat.group.closed_at:
        access.add_organisers_banner(chat.group, LOST, service=chat.get_service_display())


def in_telegram(chat_id: int) -> QuerySet[GroupChat]:
    return _chats().filter(service=GroupChat.Service.TELEGRAM, address=str(chat_id)).order_by("pk")


def _chats() -> QuerySet[GroupChat]:
    return GroupChat.objects.select_related("group", "added_by__user")


def behind(service: str, now: datetime) -> QuerySet[GroupChat]:
    has_news = Q(revision=None) | ~Q(revision=F("group__revision")) | Q(bulletin_due_at__lte=now) | Q(added_by=None)
    return GroupChat.objects.filter(has_news, Q(leased_until=None) | Q(leased_until__lte=now), service=service)


def catch_up(chat_id: int) -> None:
    """A crash just after a post repeats it."""
    now, row = timezone.now(), GroupChat.objects.filter(pk=chat_id)
    is_ours = row.filter(Q(leased_until=None) | Q(leased_until__lte=now)).update(leased_until=now + LEASE)
    if not is_ours or (chat := _chats().filter(pk=chat_id).first()) is None:
        return
    try:
        if chat.added_by is None:
            raise sending.Gone
        with as_its_organiser(chat):
            _post_the_news(chat, now)
            _post_the_bulletin(chat, now)
    except sending.Gone:
        lose(chat)
    except TooSoon as soon:
        row.update(leased_until=soon.time)
    except OSError as error:
        logger.warning("A post for group %s on %s is put off: %s", chat.group_id, chat.service, error)
        wait = min(FIRST_RETRY_WAIT * 2 ** min(chat.failures, 10), MAX_RETRY_WAIT)
        row.update(leased_until=timezone.now() + wait, failures=chat.failures + 1, error=str(error))
    else:
        row.update(leased_until=None, failures=0)
        if chat.group.closed_at:
            row.delete()


def _post_the_news(chat: GroupChat, now: datetime) -> None:
    """The group's revision was read first, so whatever happens from here on brings another look."""
    latest = [_greeting(chat), *news.news_of(chat.group, max(chat.created_at, now - NEWS_LASTS))]
    if untold := [each.section for each in latest if each.key not in chat.told]:
        singles = [line for section in untold if not section.heading for line in section.lines]
        sections = [Section(f"UNO · {chat.group}", singles), *(section for section in untold if section.heading)]
        _send(chat, Message(sections, _link_for(chat)))
    GroupChat.objects.filter(pk=chat.pk).update(revision=chat.group.revision, told=[each.key for each in latest])


def _greeting(chat: GroupChat) -> news.News:
    lines = [_("Deals, results and champions will be posted here, and at 18:00 who is awaited.")]
    if chat.service == GroupChat.Service.TELEGRAM:
        lines.append(_("Send /uno to ask at any time."))
    return news.News(GREETING, Section("", lines))


def _post_the_bulletin(chat: GroupChat, now: datetime) -> None:
    if chat.bulletin_due_at > now:
        return
    row = GroupChat.objects.filter(pk=chat.pk)
    if now < chat.bulletin_due_at + TOO_LATE_FOR_IT and bulletins.awaiting(chat.group).filter(pace=Game.Pace.DAYS):
        _send(chat, bulletin_for(chat))
        row.update(bulletin_sent_at=now)
    row.update(bulletin_due_at=_next_bulletin(_organiser(chat), now))


def bulletin_for(chat: GroupChat) -> Message:
    return bulletins.bulletin(chat.group, chat.bulletin_sent_at, _link_for(chat))


def _link_for(chat: GroupChat) -> str:
    """A link is replaced to keep someone out, and they may still be in this chat."""
    is_the_same = chat.invite == chat.group.invite
    return absolute(reverse("group_invitation", args=[chat.invite]) if is_the_same else chat.group.get_absolute_url())


def _send(chat: GroupChat, message: Message) -> None:
    silently, error = timezone.localtime().hour not in DAYTIME, ""
    try:
        if chat.service == GroupChat.Service.DISCORD:
            discord.send(chat.address, message, silently=silently)
        else:
            telegram.send(int(chat.address), message, silently=silently)
    except sending.Rejected as rejected:
        error = str(rejected)
    GroupChat.objects.filter(pk=chat.pk).update(error=error)


def _next_bulletin(organiser: User, now: datetime) -> datetime:
    zone = ZoneInfo(organiser.time_zone or "UTC")
    today = datetime.combine(now.astimezone(zone).date(), BULLETIN_AT, zone)
    return today if today > now else today + timedelta(days=1)


def _organiser(chat: GroupChat) -> User:
    return cast(Member, chat.added_by).user


@contextmanager
def as_its_organiser(chat: GroupChat) -> Iterator[None]:
    with translation.override(_organiser(chat).reading_language), timezone.override(_organiser(chat).time_zone or None):
        yield
