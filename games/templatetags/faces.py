"""Players' faces, in pages."""

from collections.abc import Iterable

from django import template
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join

from games.models import Player
from games.reads.faces import faces_of
from unosite.accounts.faces import Face

MAX_IN_A_HUDDLE = 4

register = template.Library()


@register.simple_tag
def animal(avatar: str, color: str = "") -> str:
    """With no colour it takes that of an element around it."""
    tint = format_html(' data-tint="{}"', color) if color else ""
    return format_html(
        '<svg class="face"{} aria-hidden="true"><use href="{}#{}"/></svg>', tint, static("faces.svg"), avatar
    )


@register.simple_tag
def face(of: Face) -> str:
    return animal(*of)


@register.simple_tag
def huddle(players: Iterable[Player]) -> str:
    faces = format_html_join("", "{}", ([face(each)] for each in faces_of(players)[:MAX_IN_A_HUDDLE]))
    return format_html('<span class="huddle">{}</span>', faces)
