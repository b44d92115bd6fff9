"""Cards, faces and games, in pages."""

from collections.abc import Iterable
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple
from urllib.parse import urlencode

from django import template
from django.contrib.staticfiles.storage import staticfiles_storage
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language

from games.accounts.faces import Face, faces_of
from games.accounts.models import User
from games.engine import rules
from games.engine.deciding.state import PlayerRow
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.rules import options
from games.models import Game, Player
from games.tables import chat, queries
from games.web import words
from games.web.log_text import COLOR_NAMES, card_name
from games.web.words import time_left

register = template.Library()

MAX_IN_A_HUDDLE = 4

register.filter(words.duration)
register.filter(words.day_and_time)
register.filter(words.goal_in_words)
register.filter(words.series_in_words)
register.filter(words.teams_in_words)
register.filter(words.names_of)


@register.inclusion_tag("tables/parts/phrases.html")
def phrase_buttons() -> dict[str, object]:
    return {"emoji": chat.EMOJI, "sayings": chat.SAYINGS}


@register.filter
def color_name(color: str) -> str:
    return str(COLOR_NAMES[color])


@register.simple_tag
def card(face: str) -> str:
    return _card(face, get_language(), staticfiles_storage.url("cards.svg"))


@lru_cache(maxsize=256)
def _card(face: str, language: str, sprite: str) -> str:
    picture = '<svg class="card" viewBox="0 0 100 150" role="img" aria-label="{}"><use href="{}#{}"/></svg>'
    return format_html(picture, card_name(face), sprite, face)


@register.simple_tag
def icon(name: str) -> str:
    """One of those in `web/parts/icons.html`, which the page must include."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="#icon-{}"/></svg>', name)


@register.filter
def split_title(title: str) -> list[str]:
    """A group's name and its round, or else the one part that there is."""
    name, dot, last = title.rpartition(" · ")
    return [name, f"{dot}{last}".strip()] if name else [last]


@register.filter
def preset_name(game: Game) -> object:
    """Of the preset from which the table differs least."""
    return words.PRESET_NAMES[options.nearest(game.options)]


@register.filter
def house_rules(game: Game) -> list[tuple[words.HouseRule, bool]]:
    """Each rule in which the table differs from that preset, and whether it plays with it."""
    rules_in_play = game.options
    differing = options.differences(rules_in_play, options.nearest(rules_in_play))
    return [(words.all_rules()[name], getattr(rules_in_play, name)) for name in differing]


@register.filter
def rules_url(game: Game) -> str:
    """It spells the rules out, so it opens for anyone, and gives nothing else of a private table away."""
    preset = options.nearest(game.options)
    query = {"preset": preset, "but": options.differences(game.options, preset)}
    query |= {"teams": [str(game.options.teams)]} if game.options.teams else {}
    return f"{reverse('rules')}?{urlencode(query, doseq=True)}"


@register.filter
def winners(game: Game) -> list[Player]:
    return [player for player in game.players.all() if game.was_won_by(player)]


@register.filter
def team_letter(team: int) -> str:
    return ascii_uppercase[team]


@register.simple_tag
def animal(avatar: str, color: str = "") -> str:
    """With no colour it takes that of an element around it."""
    return _animal(avatar, color, staticfiles_storage.url("faces.svg"))


@lru_cache(maxsize=256)
def _animal(avatar: str, color: str, sprite: str) -> str:
    tint = format_html(' data-tint="{}"', color) if color else ""
    return format_html('<svg class="face"{} aria-hidden="true"><use href="{}#{}"/></svg>', tint, sprite, avatar)


@register.simple_tag
def face(of: Face) -> str:
    return animal(*of)


@register.simple_tag
def huddle(players: Iterable[PlayerRow]) -> str:
    faces = format_html_join("", "{}", ([face(each)] for each in faces_of(players)[:MAX_IN_A_HUDDLE]))
    return format_html('<span class="huddle">{}</span>', faces)


class Preview(NamedTuple):
    top: rules.Card
    color: rules.Color
    my_cards: int
    on_turn: PlayerRow
    face_on_turn: Face


def preview_of(game: Game, seat: int) -> Preview | None:
    """None before the deal, for whoever has resigned, and for a broken game, which must not take the lobby with it."""
    try:
        sight = rules.see(Snapshot.from_json(game.snapshot).position, None)
    except UnreadableSnapshot:
        return None
    if sight.turn is None or seat in sight.resigned:
        return None
    players = game.seated
    return Preview(
        sight.top,
        sight.color,
        sight.hand_sizes[seat],
        players[sight.turn],
        faces_of(players)[sight.turn],
    )


register.filter(time_left)
register.simple_tag(preview_of)


@register.simple_tag
def count_waiting(user: User, but: int | None = None) -> int:
    return len(set(queries.awaiting(user)) - {but})
