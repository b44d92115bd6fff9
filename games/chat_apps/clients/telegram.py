"""The Bot API. The token stays out of every error."""

import re
import time
from http import HTTPStatus
from typing import Any

from django.conf import settings

from games.accounts.site_settings import ServiceState
from games.chat_apps.clients import sending
from games.chat_apps.messages import Message, length_of
from games.chat_apps.models import Bot, GroupChat
from games.engine.refusals import Code, Refused
from games.web.links import absolute

A_TOKEN = re.compile(r"\d{1,20}:[\w-]{1,150}", re.ASCII)
MAX_LENGTH = 4096
# It allows a message a second in one chat, 20 a minute in a group, and 30 a second in all.
SECONDS_APART, SECONDS_APART_IN_A_GROUP, SECONDS_APART_IN_ALL = 1, 3, 0.04
# What it would make into a mention or a link by itself, as in a group's name or in "ana.com".
LIVE_TEXT = re.compile(r"@\w+|\w+://\S*|[\w-]+(?:\.[^\W\d_]{2,}[\w-]*)+")


class Refusal(OSError):
    def __init__(self, status: int, description: str, parameters: Any) -> None:
        super().__init__(f"HTTP {status} {description}".strip())
        self.status, self.description = status, description
        self.parameters = parameters if isinstance(parameters, dict) else {}


def call(token: str, method: str, wait: float = 0, **body: Any) -> Any:
    """`wait` is for a long poll. Raises OSError."""
    answer, said = sending.post(f"{settings.TELEGRAM_API}/bot{token}/{method}", body, sending.SECONDS_TO_ANSWER + wait)
    if said.get("ok") is not True:
        description = str(said.get("description", "")).replace(token.rpartition(":")[2], "…")[:150]
        raise Refusal(answer.status_code, description, said.get("parameters"))
    return said.get("result")


def send(chat_id: int, message: Message, *, silently: bool = False, is_secret: bool = False) -> None:
    """Raises OSError if it is worth trying again."""
    if not (token := Bot.current().token):
        raise sending.Rejected(Refused(Code.NO_TELEGRAM).message)
    sending.take_turn(str(chat_id), SECONDS_APART_IN_A_GROUP if chat_id < 0 else SECONDS_APART)
    time.sleep(SECONDS_APART_IN_ALL)
    text = message.text(MAX_LENGTH)
    body: dict[str, Any] = {"chat_id": chat_id, "text": text, "link_preview_options": {"is_disabled": True}}
    extras: dict[str, Any] = {
        "entities": _kept_as_text(text),
        "disable_notification": silently,
        "protect_content": is_secret,
    }
    try:
        call(token, "sendMessage", **body, **{name: value for name, value in extras.items() if value})
    except OSError as error:
        if isinstance(error, Refusal) and (moved_to := error.parameters.get("migrate_to_chat_id")):
            move_chat(chat_id, moved_to)
            raise sending.hold(str(chat_id), 0) from None
        failure = _failure(chat_id, error) if isinstance(error, Refusal) else error
        ServiceState.note_failure(ServiceState.Service.TELEGRAM, str(error), is_ours=failure is error)
        raise failure from None
    ServiceState.note_success(ServiceState.Service.TELEGRAM)


def _failure(chat_id: int, refusal: Refusal) -> Exception:
    if refusal.status == HTTPStatus.TOO_MANY_REQUESTS:
        return sending.hold(str(chat_id), refusal.parameters.get("retry_after"))
    is_its_own = bool(refusal.description)  # and not a proxy's
    if (refusal.status == HTTPStatus.FORBIDDEN and is_its_own) or "chat not found" in refusal.description:
        return sending.Gone()
    return sending.Rejected(str(refusal)) if refusal.status == HTTPStatus.BAD_REQUEST else refusal


def _kept_as_text(text: str) -> list[dict[str, Any]]:
    """Nothing is parsed as markup. Inside an entity of code, nothing is found by itself either."""
    typed = [found for found in LIVE_TEXT.finditer(text) if not found[0].startswith(absolute("/"))]
    return [{"type": "code", "offset": length_of(text[: at.start()]), "length": length_of(at[0])} for at in typed]


def move_chat(old_id: int, new_id: int) -> None:
    """A group that becomes a supergroup gets a new id."""
    GroupChat.objects.filter(service=GroupChat.Service.TELEGRAM, address=str(old_id)).update(address=str(int(new_id)))
