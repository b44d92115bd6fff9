from urllib.parse import urlencode

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from games.models import Game
from games.rules import presets
from games.words import options, phrases, series
from games.words.cards import COLOR_NAMES, card_name

register = template.Library()

register.filter(options.duration)
register.filter(options.day_and_time)
register.filter(series.goal_in_words)
register.filter(series.series_in_words)


@register.inclusion_tag("games/parts/phrases.html")
def phrase_buttons() -> dict[str, object]:
    return {"emoji": phrases.EMOJI, "sayings": phrases.SAYINGS}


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
def preset_name(game: Game) -> object:
    """Of the preset from which the table differs least."""
    return options.PRESET_NAMES[presets.nearest(game.options)]


@register.filter
def house_rules(game: Game) -> list[tuple[options.HouseRule, bool]]:
    """Each rule in which the table differs from that preset, and whether it plays with it."""
    differing = presets.differences(game.options, presets.nearest(game.options))
    return [(options.all_rules()[name], getattr(game.options, name)) for name in differing]


@register.filter
def rules_url(game: Game) -> str:
    """It spells the rules out, so it opens for anyone, and gives nothing else of a private table away."""
    preset = presets.nearest(game.options)
    query = {"preset": preset, "but": presets.differences(game.options, preset)}
    return f"{reverse('rules')}?{urlencode(query, doseq=True)}"
