from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from games.rules.cards import RANKS
from games.words.options import HOUSE_RULES

PAINTS = [
    {"name": "red", "paint": "#d92b3a", "shade": "#a81826", "ink": "#fff"},
    {"name": "yellow", "paint": "#ffc933", "shade": "#ffe491", "ink": "#2b2100"},
    {"name": "green", "paint": "#12864a", "shade": "#085f32", "ink": "#fff"},
    {"name": "blue", "paint": "#1f66d6", "shade": "#12469e", "ink": "#fff"},
]


def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "games/rules.html", {"rules": HOUSE_RULES})


@cache_control(max_age=3600, private=True)
def cards(request: HttpRequest) -> HttpResponse:
    """Every face as a symbol of one SVG, which pages and scripts both point into."""
    return render(request, "games/cards.svg", {"colors": PAINTS, "ranks": RANKS}, content_type="image/svg+xml")
