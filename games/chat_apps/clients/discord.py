"""Posting by a webhook of Discord's. Its address is user input, so it is checked when stored and again when used."""

import re
from http import HTTPStatus

from django.conf import settings

from games.accounts.models import digest_of
from games.accounts.site_settings import ServiceState
from games.chat_apps.clients import sending
from games.chat_apps.messages import Message
from games.notifications.base import TooSoon

MAX_LENGTH = 2000
SECONDS_APART = 2
NO_PREVIEWS, NO_SOUND = 1 << 2, 1 << 12
DELETED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)
# All of its Markdown, and the colon of an emoji's name or of a link.
MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|:(?=\w+:|//)", re.MULTILINE)


def is_a_webhook(address: str) -> bool:
    """One pattern over the whole address, so that no two URL parsers can disagree about its host."""
    path = r"/api(/v\d{1,2})?/webhooks/\d{1,20}/[\w-]{1,150}(\?thread_id=\d{1,20})?"
    return bool(re.fullmatch(rf"https://({settings.DISCORD_HOSTS}){path}", address, re.ASCII))


def escape(text: str) -> str:
    """A zero-width space parts a mention, which would otherwise still be drawn as one."""
    return MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")


def send(address: str, message: Message, *, silently: bool) -> None:
    """Raises OSError if it is worth trying again."""
    if not is_a_webhook(address):
        raise sending.Gone
    sending.take_turn(chat := digest_of(address), SECONDS_APART)
    body = {
        "content": message.text(MAX_LENGTH, escape),
        "allowed_mentions": {"parse": []},
        "flags": NO_PREVIEWS | (NO_SOUND if silently else 0),
    }
    try:
        # Without `wait`, it says nothing of a message that it has failed to save.
        answer, said = sending.post(f"{address}{'&' if '?' in address else '?'}wait=true", body)
        status, words = answer.status_code, f"HTTP {answer.status_code}"
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise sending.hold(chat, said.get("retry_after", answer.headers.get("Retry-After")))
        if status in DELETED:
            raise sending.Gone
        if status == HTTPStatus.BAD_REQUEST:
            raise sending.Rejected(f"{words}, {said.get('code')}")
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            raise OSError(words)
    except OSError as error:
        if not isinstance(error, TooSoon):
            ServiceState.note_failure(ServiceState.Service.DISCORD, str(error))
        raise
    ServiceState.note_success(ServiceState.Service.DISCORD)
    if answer.headers.get("X-RateLimit-Remaining") == "0":
        sending.hold(chat, answer.headers.get("X-RateLimit-Reset-After"))
