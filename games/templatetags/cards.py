from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from games.models import Game
from games.words import options
from games.words.cards import COLOR_NAMES, card_name

register = template.Library()

register.filter(options.duration)
register.filter(options.day_and_time)


@register.filter
def color_name(color: str) -> str:
    return str(COLOR_NAMES[color])


@register.simple_tag
def card(face: str) -> str:
    return format_html(
        '<svg class="card" viewBox="0 0 100 150" role="img" aria-label="{}"><use href="{}#{}"/></svg>',
        card_name(face),
        static("cards.svg"),
        face,
    )


@register.filter
def house_rules(game: Game) -> list[tuple[options.HouseRule, bool]]:
    """Each house rule, and whether the table plays with it."""
    return [(rule, getattr(game.options, name)) for name, rule in options.HOUSE_RULES.items()]
