from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from games.rules import PRESETS
from games.rules.cards import RANKS
from games.words.options import HOUSE_RULES, MORE_RULES, PRESET_NAMES, all_rules

PAINTS = [
    {"name": "red", "paint": "#d92b3a", "shade": "#a81826", "ink": "#fff"},
    {"name": "yellow", "paint": "#ffc933", "shade": "#ffe491", "ink": "#2b2100"},
    {"name": "green", "paint": "#12864a", "shade": "#085f32", "ink": "#fff"},
    {"name": "blue", "paint": "#1f66d6", "shade": "#12469e", "ink": "#fff"},
]


def rules(request: HttpRequest) -> HttpResponse:
    """With a `preset`, and the switches that are not as in it as `but`, it has one table's rules and no others."""
    preset = next((name for name in PRESETS if name == request.GET.get("preset")), None)
    usual, changed = PRESETS[preset or "brazilian"], request.GET.getlist("but") if preset else []
    on = {name: getattr(usual, name) != (name in changed) for name in all_rules()}
    context = {
        "rules": all_rules(),
        "on": on,
        "house": {name: rule for name, rule in HOUSE_RULES.items() if on[name]},
        "more": {name: rule for name, rule in MORE_RULES.items() if on[name] or not preset},
        "preset": preset,
        "preset_name": preset and PRESET_NAMES[preset],
        "changes": [(rule, on[name]) for name, rule in all_rules().items() if name in changed],
    }
    return render(request, "games/rules.html", context)


@cache_control(max_age=3600, private=True)
def cards(request: HttpRequest) -> HttpResponse:
    """Every face as a symbol of one SVG, which pages and scripts both point into."""
    return render(request, "games/cards.svg", {"colors": PAINTS, "ranks": RANKS}, content_type="image/svg+xml")
