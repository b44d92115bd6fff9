"""What the bot does with each thing that it is told. It only changes rows, and queues its replies."""

from typing import Any

from django.conf import settings
from django.utils import translation

from games.chat_apps import group_chats
from games.chat_apps.clients import telegram
from games.chat_apps.models import MAX_TITLE_LENGTH, Bot, GroupChat, Reply, TelegramCode, TelegramLink
from games.chat_apps.telegram import codes
from games.chat_apps.telegram.codes import Purpose
from games.engine.formats import one_line
from games.web.guards import lock_account

KINDS = ["message", "my_chat_member"]
LOGGING_IN = ("/login", "/entrar")
PUT_OUT = ("kicked", "left")


def handle(update: dict[str, Any], bot: Bot) -> None:
    if change := update.get("my_chat_member"):
        _standing_changed(change["chat"], is_out=change["new_chat_member"]["status"] in PUT_OUT)
    elif message := update.get("message"):
        _read(message, bot)


def _standing_changed(chat: dict[str, Any], *, is_out: bool) -> None:
    if chat["type"] == "private":
        TelegramLink.objects.filter(chat_id=chat["id"]).update(has_blocked=is_out)
    elif is_out:
        for each in group_chats.in_telegram(chat["id"]):
            group_chats.lose(each)


def _read(message: dict[str, Any], bot: Bot) -> None:
    chat, (word, argument) = message["chat"], [*str(message.get("text", "")).split(), "", ""][:2]
    command, _at, addressee = word.lower().partition("@")
    if moved_to := message.get("migrate_to_chat_id"):
        telegram.move_chat(chat["id"], moved_to)
    elif moved_from := message.get("migrate_from_chat_id"):
        telegram.move_chat(moved_from, chat["id"])
    elif addressee in ("", bot.username.lower()):
        kind = (_in_private if chat["type"] == "private" else _in_a_group)(chat, command, argument)
        if kind:
            Reply.queue(chat["id"], kind, _language_of(message))


def _in_private(chat: dict[str, Any], command: str, argument: str) -> Reply.Kind | None:
    links = TelegramLink.objects.filter(chat_id=chat["id"])
    links.update(has_blocked=False)
    if command in LOGGING_IN or (command, argument) == ("/start", "login"):
        return Reply.Kind.LOGIN
    if command == "/stop":
        for link in links.select_related("user"):
            codes.unlink(link.user)
        return Reply.Kind.UNLINKED
    if command != "/start" or not argument:
        return Reply.Kind.HELP
    code = _spent(argument)
    if code is None or code.purpose not in (Purpose.WAY_IN, Purpose.NOTIFICATIONS):
        return Reply.Kind.DEAD_CODE
    if TelegramLink.objects.filter(user=code.user).exclude(chat_id=chat["id"]).exists():
        TelegramLink.objects.revoke(code.user)
    linked = {"chat_id": chat["id"], "title": _title_of(chat), "is_a_way_in": code.purpose == Purpose.WAY_IN}
    TelegramLink.objects.update_or_create(user=code.user, defaults=linked)
    return Reply.Kind.LINKED


def _in_a_group(chat: dict[str, Any], command: str, argument: str) -> Reply.Kind | None:
    if command == "/uno":
        return Reply.Kind.BULLETIN if group_chats.in_telegram(chat["id"]).exists() else None
    if command != "/start" or not argument:
        return None
    code = _spent(argument)  # of any kind, since everyone there has now seen it
    organiser = code and code.user.memberships.filter(group=code.group, is_organiser=True).first()
    if not organiser or organiser.group.closed_at:
        return Reply.Kind.DEAD_CODE
    group_chats.connect(organiser, GroupChat.Service.TELEGRAM, str(chat["id"]), _title_of(chat))
    return None


def _spent(secret: str) -> TelegramCode | None:
    """Under its account's lock, so that taking the account back falls wholly before or after."""
    code = codes.find(secret).first()
    return code if code and not lock_account(code.user).is_banned and codes.spend(code) else None


def _title_of(chat: dict[str, Any]) -> str:
    name = " ".join(filter(None, [chat.get("first_name"), chat.get("last_name")]))
    title = name if chat["type"] == "private" else chat.get("title", "")
    return one_line(title.replace("\0", ""))[:MAX_TITLE_LENGTH]


def _language_of(message: dict[str, Any]) -> str:
    """That of a linked account, or else of the writer's Telegram."""
    if link := TelegramLink.objects.filter(chat_id=message["chat"]["id"]).select_related("user").last():
        return link.user.reading_language
    try:
        return translation.get_supported_language_variant(message.get("from", {}).get("language_code") or "")
    except LookupError:
        return settings.LANGUAGE_CODE
