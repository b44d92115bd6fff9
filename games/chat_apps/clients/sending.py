"""What Telegram and Discord have in common: one request, the limit for each chat, and how a send can fail."""

from datetime import timedelta
from typing import Any

import requests
from django.utils import timezone

from games.chat_apps.models import ChatLimit
from games.infra.threads import release_connection
from games.notifications.base import TooSoon

SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 3, 8
MAX_WAIT = timedelta(days=1)


class Gone(Exception):
    """That chat takes no more messages: the bot was blocked or put out, or the webhook was deleted."""


class Rejected(Exception):
    """That one message is not taken, and trying again would not help."""


def post(url: str, body: dict[str, Any], seconds: float = SECONDS_TO_ANSWER) -> tuple[requests.Response, Any]:
    """The answer, and its JSON if that is an object. It follows no redirect."""
    release_connection()
    try:
        answer = requests.post(url, json=body, timeout=(SECONDS_TO_CONNECT, seconds), allow_redirects=False)
    except requests.RequestException as error:
        # Its own message holds the address, and so the secret.
        raise OSError(f"it cannot be reached ({type(error).__name__})") from None
    try:
        said = answer.json()
    except ValueError:
        said = None
    return answer, said if isinstance(said, dict) else {}


def check_turn(chat: str) -> None:
    """Before making a message that cannot be taken back, such as one whose link replaces the last."""
    if limit := ChatLimit.objects.filter(chat=chat, not_before__gt=timezone.now()).first():
        raise TooSoon(limit.not_before)


def take_turn(chat: str, seconds_apart: float) -> None:
    """Raises `TooSoon` unless the chat may be written to now. Of two processes, one is told that."""
    now = timezone.now()
    following = now + timedelta(seconds=seconds_apart)
    limit, is_new = ChatLimit.objects.get_or_create(chat=chat, defaults={"not_before": following})
    if not (is_new or ChatLimit.objects.filter(chat=chat, not_before__lte=now).update(not_before=following)):
        raise TooSoon(limit.not_before if limit.not_before > now else following)


def hold(chat: str, seconds: object) -> TooSoon:
    """For as long as the service has asked, or for a minute if that cannot be read."""
    try:
        wait = min(timedelta(seconds=max(0.1, float(str(seconds)))), MAX_WAIT)
    except (ValueError, OverflowError):
        wait = timedelta(minutes=1)
    ChatLimit.objects.update_or_create(chat=chat, defaults={"not_before": timezone.now() + wait})
    return TooSoon(timezone.now() + wait)
