"""The words of the bot's replies, and sending those that it owes."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.chat_apps import group_chats
from games.chat_apps.clients import sending, telegram
from games.chat_apps.messages import Message, Section
from games.chat_apps.models import Reply, TelegramLink
from games.chat_apps.telegram import codes
from games.notifications.base import TooSoon
from games.web.links import absolute
from games.web.words import listed

WORTH_SENDING_FOR = timedelta(hours=1)
AT_A_TIME = 50


def send_owed() -> None:
    """Each is taken off first, so a crash can lose one and never repeats one. Raises OSError if Telegram is down."""
    for reply in Reply.objects.order_by("pk")[:AT_A_TIME]:
        if not Reply.objects.filter(pk=reply.pk).delete()[0] or reply.created_at < timezone.now() - WORTH_SENDING_FOR:
            continue
        try:
            with translation.override(reply.language), suppress(sending.Gone, sending.Rejected):
                _send(reply)
        except OSError as error:
            Reply.objects.bulk_create([reply], ignore_conflicts=True)
            if not isinstance(error, TooSoon):
                raise


def _send(reply: Reply) -> None:
    sending.check_turn(str(reply.chat_id))
    links = TelegramLink.objects.filter(chat_id=reply.chat_id, user__is_active=True).select_related("user")
    if reply.kind != Reply.Kind.BULLETIN:
        message = _in_words(reply, list(links.order_by("pk")))
        telegram.send(reply.chat_id, message, is_secret=reply.kind == Reply.Kind.LOGIN)
    elif chats := list(group_chats.in_telegram(reply.chat_id).exclude(added_by=None)):
        with group_chats.as_its_organiser(chats[0]):
            bulletins = list(map(group_chats.bulletin_for, chats))
            *others, last = bulletins
            sections = [section for each in others for section in (*each.sections, Section(each.url, []))]
            telegram.send(reply.chat_id, Message([*sections, *last.sections], last.url))


def _in_words(reply: Reply, links: list[TelegramLink]) -> Message:
    settings_page = absolute(reverse("settings"))
    if reply.kind == Reply.Kind.LOGIN and (ways_in := list(_login_links(links))):
        warning = _("This link logs you in. It works once, for 10 minutes. Never send it to anyone.")
        *others, (name, url) = ways_in
        return Message(
            [Section(warning, []), *(Section(each, [link]) for each, link in others), Section(name, [])], url
        )
    if reply.kind == Reply.Kind.LINKED and links:
        names = listed([link.user.username for link in links])
        linked = _("This chat is linked to %(names)s. I will tell you here when it is your turn.") % {"names": names}
        way_in = _("If you are ever logged out, send me /login.") if any(link.is_a_way_in for link in links) else ""
        return Message.of(linked, way_in, url=absolute("/"))
    if reply.kind == Reply.Kind.HELP and links:
        return Message.of(_("Send /login for a link that logs you in, or /stop to unlink."), url=absolute("/"))
    how = _("To link your account, press Link Telegram in the site’s settings.")
    first = {
        Reply.Kind.UNLINKED: _("Done. I will write to you no more."),
        Reply.Kind.REVOKED: _("An account was unlinked from this chat, since its way of logging in has changed."),
        Reply.Kind.LOGIN: _("I cannot log you in from this chat."),
    }
    if reply.kind == Reply.Kind.DEAD_CODE:
        return Message.of(_("That link is too old, or was used already. Press the button on the site again."))
    return Message.of(first.get(Reply.Kind(reply.kind), ""), how, url=settings_page)


def _login_links(links: list[TelegramLink]) -> Iterator[tuple[str, str]]:
    for link in links:
        if link.is_a_way_in and not link.user.is_banned:
            secret = codes.issue(link.user, codes.Purpose.LOGIN)
            yield link.user.username, absolute(reverse("telegram_login", args=[secret]))
