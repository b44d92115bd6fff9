"""A game's own page: the waiting room until the deal, and the table from then on."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse

from games import refusals
from games.models import Game
from games.reads import logs, story, views
from games.reads.access import game_to_watch, seat_of
from games.rules import DECK_ORDER
from games.views.forms import BotForm
from games.views.guards import PlayerRequest, for_players
from games.words.cards import COLOR_NAMES, card_name
from games.words.options import HOUSE_RULES


@for_players
def game(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = game_to_watch(request.user, game_id)
    me = seat_of(request.user, game.players.all())
    view = views.view_of(request.user, game)
    if game.started_at is None:
        context = {"bot_form": BotForm(), "invite_url": invite_url(request, game) if me else None}
        return render(request, "games/room.html", {"game": game, "me": me, "boot": {"view": view}, **context})
    boot = {
        "view": view,
        "story": story.story_since(view, 0),
        "seen": me.seen_move if me else story.last_move(view),
        "sprite": reverse("cards"),
        "cards": {card: card_name(card) for card in DECK_ORDER},
        "colors": COLOR_NAMES,
        "refusals": refusals.RULES | refusals.CLOCK,
        "rules": {name: rule.summary for name, rule in HOUSE_RULES.items()},
    }
    return render(request, "games/table.html", {"game": game, "me": me, "boot": boot})


@for_players
def record(request: PlayerRequest, game_id: int) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="uno-{game_id}.json"'}
    return JsonResponse(logs.record_for(request.user, game_id), headers=headers)


def invite_url(request: HttpRequest, game: Game) -> str:
    path = reverse("invitation", args=[game.invite])
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
