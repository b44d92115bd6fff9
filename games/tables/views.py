"""A dealt table's page and buttons, the rules page, and the cards' pictures."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from games.accounts.models import User
from games.engine import refusals
from games.engine.formats.game_view import LessonTopic, View
from games.engine.refusals import Code
from games.engine.rules import DECK_ORDER, PRESETS
from games.engine.rules.cards import RANKS
from games.models import Game
from games.notifications.push import public_key
from games.tables import chat, event_feed, services
from games.tables.chat import PHRASES
from games.tables.event_feed import playback_for, playback_of
from games.tables.queries import is_in_the_group
from games.web.guards import PlayerRequest, for_players
from games.web.links import link_to, local_path
from games.web.log_text import COLOR_NAMES, HANDED_BACK, card_name
from games.web.words import HOUSE_RULES, MORE_RULES, PRESET_NAMES, all_rules

HOSTS_BUTTONS = {"pause": services.pause, "resume": services.resume, "more_time": services.give_time}

PAINTS = [
    {"name": "red", "paint": "#d92b3a", "shade": "#a81826", "ink": "#fff"},
    {"name": "yellow", "paint": "#ffc933", "shade": "#ffe491", "ink": "#2b2100"},
    {"name": "green", "paint": "#12864a", "shade": "#085f32", "ink": "#fff"},
    {"name": "blue", "paint": "#1f66d6", "shade": "#12469e", "ink": "#fff"},
]

HINTS: dict[LessonTopic, object] = {
    "nine": _("Match the colour or the number. Everyone slaps a 9, so get ready: tap your red 9."),
    "slap": _("Slap it! Whoever is last draws a card. A real game gives you four seconds."),
    "cut": _("You hold the very same red 3, so you can cut in out of turn. Tap it!"),
    "stack": _("A +2 for you. Stack your own +2 on it, and the next player owes four."),
    "silence": _("A 7 means silence: any message or reaction costs a card. Say nothing, and play your blue 4."),
    "swap": _("A 0 lets you swap hands. Tucano has only two cards: tap your 0, and take them."),
    "uno": _("Going down to one card? Tap UNO! first, and then your blue 6."),
    "call": _("Quick, tap UNO! Anyone who caught you now would make you draw two."),
    "win": _("Play your last card, and win!"),
}


def page_context(request: PlayerRequest, game: Game) -> dict[str, object]:
    """What the waiting room and the table share."""
    me = game.seat_of(request.user)
    invite_url = link_to(request, reverse("invitation", args=[game.invite])) if me else None
    return {"game": game, "me": me, "invite_url": invite_url}


def table_page(request: PlayerRequest, game: Game, view: View) -> HttpResponse:
    me, last_move = game.seat_of(request.user), event_feed.last_move(view)
    missed = me and game.pace == Game.Pace.DAYS and me.seen_move < last_move
    boot = {
        "view": view,
        "scenes": playback_of(game, me.seat, me.seen_move)["scenes"] if me and missed else [],
        "read": me.seen_chat if me else None,
        "story": event_feed.opening_text(game, view) + event_feed.log_text_since(view, 0, 0),
        "seen": me.seen_move if me else last_move,
        "seen_version": me.seen_version if me else view["version"],
        **card_words(),
        "refusals": refusals.RULES
        | {code: refusals.CONFLICTS[code] for code in (Code.PAUSED, Code.REPLACED, Code.LESSON)},
        "hints": HINTS if game.lesson else {},
        "handed_back": HANDED_BACK,
        "phrases": PHRASES,
        "rules": {name: rule.summary for name, rule in all_rules().items()},
    }
    is_untold = me and game.pace == Game.Pace.DAYS and not game.is_over and not _can_be_told(request.user)
    # Outsiders cannot open a private game's replay.
    to_share = reverse("match", args=[game.pk]) if game.public or game.group_id else reverse("home")
    context = {
        "boot": boot,
        "in_the_group": is_in_the_group(request.user, game),
        "push_key": public_key() if is_untold else None,
        "result_url": link_to(request, to_share),
        "after_the_lesson": local_path(request.GET.get("next", "")) if game.lesson else None,
    }
    return render(request, "tables/table.html", page_context(request, game) | context)


@for_players
def older_chat(request: PlayerRequest, game_id: int, before: int) -> HttpResponse:
    return JsonResponse(chat.page_for(request.user, game_id, before))


@for_players
def playback(request: PlayerRequest, game_id: int, after: int) -> HttpResponse:
    return JsonResponse(playback_for(request.user, game_id, after))


def _can_be_told(user: User) -> bool:
    return user.subscriptions.exists() or user.verified_email() is not None


def card_words() -> dict[str, object]:
    """What a script needs to draw the faces, and to draw and name the cards."""
    return {
        "sprite": static("cards.svg"),
        "faces": static("faces.svg"),
        "cards": {card: card_name(card) for card in DECK_ORDER},
        "colors": COLOR_NAMES,
    }


@require_POST
@for_players
def press(request: PlayerRequest, game_id: int, button: str) -> HttpResponse:
    HOSTS_BUTTONS[button](request.user, game_id)
    return redirect("game", game_id)


def rules_page(request: HttpRequest) -> HttpResponse:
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
        "with_teams": not preset or "teams" in request.GET,
        "preset_name": preset and PRESET_NAMES[preset],
        "changes": [(rule, on[name]) for name, rule in all_rules().items() if name in changed],
    }
    return render(request, "tables/rules.html", context)


@cache_control(max_age=3600, private=True)
def cards(request: HttpRequest) -> HttpResponse:
    """Every face as a symbol of one SVG, which pages and scripts both point into."""
    return render(request, "tables/cards.svg", {"colors": PAINTS, "ranks": RANKS}, content_type="image/svg+xml")
