"""Chat apps on the pages of the features below them."""

from django import template

from games.chat_apps import bulletins
from games.chat_apps.models import Bot

register = template.Library()

register.simple_tag(bulletins.occasion, name="occasion_for_a_bulletin")


@register.simple_tag
def telegram_bot() -> Bot:
    return Bot.current()
