"""Asking Telegram for updates, so that the site needs no public address.

A lease on the bot's row lets one process poll at a time. Each update's effects and its id are stored in one
transaction, so one that comes again after a crash is passed over.
"""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.accounts.site_settings import ServiceState
from games.chat_apps.clients import telegram
from games.chat_apps.models import Bot, Reply
from games.chat_apps.telegram import bot as setting_up
from games.chat_apps.telegram import replies, updates
from games.infra import faults

logger = logging.getLogger(__name__)

POLL_SECONDS = 4  # a worker that is asked to stop waits for it
LEASE = timedelta(seconds=20)  # longer than a poll can take
AFTER_A_FAILURE = timedelta(seconds=10)
# Telegram keeps an update for a day, and after a quiet week starts its ids anew, from anywhere.
IDS_HOLD_FOR = timedelta(days=3)
RECEIVING = ServiceState.Service.TELEGRAM_BOT


def poll() -> None:
    if not Bot.current().token or (lease := _lease()) is None:
        return
    rest = timedelta()
    try:
        _receive(Bot.current())
    except OSError as error:
        asked = error.parameters.get("retry_after") if isinstance(error, telegram.Refusal) else None
        rest = timedelta(seconds=min(asked, 3600)) if isinstance(asked, int) else AFTER_A_FAILURE
        _note_failure(error)
    finally:
        Bot.objects.filter(leased_until=lease).update(leased_until=timezone.now() + rest)
    with suppress(OSError):  # it has been noted, and they are still owed
        replies.send_owed()


def _lease() -> datetime | None:
    now = timezone.now()
    Bot.objects.get_or_create(pk=Bot.ONLY_ID)
    free = Bot.objects.filter(Q(leased_until=None) | Q(leased_until__lte=now))
    return now + LEASE if free.exists() and free.update(leased_until=now + LEASE) else None


def _receive(bot: Bot) -> None:
    if not bot.is_known:
        setting_up.meet(bot.token)
        return
    last, seconds = _last_update(bot), 1 if Reply.objects.exists() else POLL_SECONDS
    offset = {} if last is None else {"offset": last + 1}
    found = telegram.call(bot.token, "getUpdates", seconds, timeout=seconds, allowed_updates=updates.KINDS, **offset)
    ServiceState.note_success(RECEIVING)
    for update in found:
        _handle_once(update, bot.number)


def _last_update(bot: Bot) -> int | None:
    return bot.last_update if bot.last_update_at and bot.last_update_at > timezone.now() - IDS_HOLD_FOR else None


@transaction.atomic
def _handle_once(update: dict[str, Any], number: str) -> None:
    bot, key = Bot.objects.select_for_update().get(), update["update_id"]
    if bot.number != number or ((last := _last_update(bot)) is not None and key <= last):
        return
    try:
        with transaction.atomic():
            updates.handle(update, bot)
    except Exception as error:
        if faults.is_unavailable(error):
            raise
        # Or it would come again for ever. Its text may hold a code, so only the kind of error is logged.
        logger.error("An update from Telegram is passed over: %s", type(error).__name__)
    Bot.objects.update(last_update=key, last_update_at=timezone.now())


def _note_failure(error: OSError) -> None:
    words = str(error)
    if isinstance(error, telegram.Refusal) and error.status == HTTPStatus.CONFLICT:
        words = f"another program is using this bot, and each site needs its own ({words})"
    if not ServiceState.objects.filter(pk=RECEIVING, is_failing=True).exists():
        logger.warning("Telegram's bot cannot be polled: %s", words)
    ServiceState.note_failure(RECEIVING, words)
