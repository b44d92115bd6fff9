"""Setting up the site's bot."""

from contextlib import suppress
from http import HTTPStatus

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from games.accounts.site_settings import ServiceState
from games.chat_apps.clients import telegram
from games.chat_apps.models import Bot
from games.engine.refusals import Code, Refused

WRONG_TOKEN = (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)
SERVICES = (ServiceState.Service.TELEGRAM, ServiceState.Service.TELEGRAM_BOT)


def known() -> Bot:
    """For making a link to it."""
    bot = Bot.current()
    if not bot.token:
        raise Refused(Code.NO_TELEGRAM)
    try:
        return bot if bot.is_known else meet(bot.token)
    except OSError:
        raise Refused(Code.NO_TELEGRAM, _("Telegram does not answer just now. Try again in a moment.")) from None


def meet(token: str) -> Bot:
    """Asks Telegram for its name. Another bot numbers its updates afresh. Raises OSError."""
    me, number = telegram.call(token, "getMe"), token.partition(":")[0]
    if not (isinstance(me, dict) and me.get("username")):
        raise OSError("it does not answer as the Bot API does")
    bot, _is_new = Bot.objects.update_or_create(pk=Bot.ONLY_ID, defaults={"username": me["username"]})
    Bot.objects.exclude(number=number).update(number=number, last_update=None, last_update_at=None)
    bot.number = number
    return bot


def set_up(pasted: str) -> str | None:
    """Says why not, if it fails. With nothing pasted it tests the token that it has, and a wrong one replaces none."""
    found = telegram.A_TOKEN.search(pasted)  # people paste all of BotFather's message
    token = settings.TELEGRAM_TOKEN or (found[0] if found else "" if pasted.strip() else Bot.current().token)
    if not token:
        return _("That is not a bot’s token. One has a number, a colon, and then some 35 letters and digits.")
    try:
        meet(token)
    except OSError as error:
        is_wrong = isinstance(error, telegram.Refusal) and error.status in WRONG_TOKEN
        return _("Telegram does not know that token. Copy it again from BotFather.") if is_wrong else str(error)
    if not settings.TELEGRAM_TOKEN:
        Bot.objects.update(pasted_token=token)
    ServiceState.note_success(ServiceState.Service.TELEGRAM)
    with suppress(OSError):
        telegram.call(token, "deleteWebhook")  # nobody can poll a bot that has one
        _list_its_commands(token)
    return None


def _list_its_commands(token: str) -> None:
    for language, code in (("en", ""), ("pt-br", "pt")):
        with translation.override(language):
            private = {"login": _("Get a link that logs me in"), "stop": _("Unlink my account")}
            menus = {"all_private_chats": private, "all_group_chats": {"uno": _("Who is awaited, and the standings")}}
        for scope, menu in menus.items():
            commands = [{"command": name, "description": words} for name, words in menu.items()]
            telegram.call(token, "setMyCommands", commands=commands, scope={"type": scope}, language_code=code)


def remove() -> None:
    """Players' links stay, and work again if the same bot comes back."""
    Bot.objects.update(pasted_token="")
    ServiceState.objects.filter(pk__in=SERVICES).delete()
