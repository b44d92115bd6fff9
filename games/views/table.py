"""A game's own page: the waiting room until the deal, and the table from then on."""

from datetime import timedelta

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse

from games import refusals
from games.actions import visits
from games.actions.quick_start import BOTS_OFFERED_AFTER
from games.deciding.checks import seat_of
from games.links import link_to
from games.models import Game
from games.reads import chat, lists, logs, story, views
from games.reads.access import game_to_watch, is_in_the_group
from games.reads.faces import faces_of
from games.reads.playback import playback_for, playback_of
from games.reads.result import result_for
from games.refusals import Code, Refused
from games.rules import DECK_ORDER
from games.store.reading import LARGEST_ID
from games.views.forms import BotForm
from games.views.guards import PlayerRequest, for_players
from games.words.cards import COLOR_NAMES, card_name
from games.words.lesson import HINTS
from games.words.notes import tell_note
from games.words.options import all_rules
from games.words.phrases import PHRASES
from unosite.accounts import subscriptions
from unosite.accounts.models import User

MOST_OFFERED = 8  # of the people whom one has played with
MOST_DEEDS_TOLD = 3


@for_players
def game(request: PlayerRequest, game_id: int) -> HttpResponse:
    try:
        game = game_to_watch(request.user, game_id)
    except Refused:
        if invited := request.user.invitations.filter(game__pk=min(game_id, LARGEST_ID)).first():
            return redirect("invitation", invited.game.invite)
        raise
    me = seat_of(request.user, game.players.all())
    view = views.view_of(request.user, game)
    invite_url = link_to(request, reverse("invitation", args=[game.invite])) if me else None
    context: dict[str, object] = {"game": game, "me": me, "invite_url": invite_url}
    over_days = me is not None and game.pace == Game.Pace.DAYS
    if over_days and not game.is_over and not _can_be_told(request.user):
        context["push_key"] = subscriptions.public_key()
    if view["top"] is None:
        if game.is_over:
            visits.note_cancelling_seen(request.user, game_id)
            visits.note_end_seen(request.user, game_id)
        return render(request, "games/room.html", context | _room(request, game) | {"boot": {"view": view}})
    context["in_the_group"] = is_in_the_group(request.user, game)
    missed = me and over_days and me.seen_move < story.last_move(view)
    boot = {
        "view": view,
        "scenes": playback_of(game, me.seat, me.seen_move)["scenes"] if me and missed else [],
        "read": me.seen_chat if me else None,
        "story": story.story_since(view, 0, 0),
        "seen": me.seen_move if me else story.last_move(view),
        **card_words(),
        "refusals": refusals.RULES
        | {code: refusals.CONFLICTS[code] for code in (Code.PAUSED, Code.REPLACED, Code.LESSON)},
        "hints": HINTS if game.lesson else {},
        "phrases": PHRASES,
        "rules": {name: rule.summary for name, rule in all_rules().items()},
    }
    return render(request, "games/table.html", context | {"boot": boot})


@for_players
def record(request: PlayerRequest, game_id: int) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="uno-{game_id}.json"'}
    return JsonResponse(logs.record_for(request.user, game_id), headers=headers)


@for_players
def older_chat(request: PlayerRequest, game_id: int, before: int) -> HttpResponse:
    return JsonResponse(chat.page_for(request.user, game_id, before))


@for_players
def playback(request: PlayerRequest, game_id: int, after: int) -> HttpResponse:
    return JsonResponse(playback_for(request.user, game_id, after))


@for_players
def result(request: PlayerRequest, game_id: int) -> HttpResponse:
    return JsonResponse(result_for(request.user, game_id))


def _can_be_told(user: User) -> bool:
    return user.subscriptions.exists() or user.verified_email() is not None


def _room(request: PlayerRequest, game: Game) -> dict[str, object]:
    players, awaited = game.players.all(), [each.guest for each in game.invitations.select_related("guest")]
    free, is_seated = game.seats - len(players), seat_of(request.user, players) is not None
    here = [*(player.user_id for player in players if player.user_id), *(guest.pk for guest in awaited)]
    return {
        "bot_form": BotForm(),
        "invites_first": game.host_id == request.user.pk and not (game.play_now or game.first_game_id),
        "seated": list(zip(players, faces_of(players), strict=True)),
        "offers_bots": is_seated and game.public and game.pace == "live" and not (game.starts_at or game.first_game_id),
        "bots_after_ms": BOTS_OFFERED_AFTER // timedelta(milliseconds=1),
        "awaited": awaited,
        "free": free,
        "seats_are_kept": game.first_game_id is not None and bool(awaited) and free <= len(awaited),
        "may_sit": free > 0 and (game.first_game_id is None or request.user in awaited),
        "played_with": lists.played_with(request.user).exclude(pk__in=here)[:MOST_OFFERED] if is_seated else [],
        "tally": lists.tally(game) if game.first_game_id else [],
        "name_only": [player.name for player in players if player.user and player.user.name_only],
        "news": _room_news(game),
        "guest": request.session.pop("refused_guest", ""),
    }


def _room_news(game: Game) -> list[str]:
    """Who has declined and not been asked again or sat down since, why there is a new host, and what else was done."""
    here = {*game.invitations.values_list("guest", flat=True), *(player.user_id for player in game.players.all())}
    last = {note["users"]["other"] or note["users"]["name"]: note for note in game.notes}
    declined = [note for user_id, note in last.items() if note["kind"] == "declined" and user_id not in here]
    hosts = [note for note in game.notes if note["kind"] == "hosts" and note["users"]["name"] == game.host_id]
    changes = [note for note in game.notes if note["kind"] in ("changed", "too_few")]
    deeds = [note for note in game.notes if note["kind"] == "moderated"]
    told = deeds[-1:] if game.is_over else (*declined, *hosts[-1:], *changes[-1:], *deeds[-MOST_DEEDS_TOLD:])
    return list(map(tell_note, told))


def card_words() -> dict[str, object]:
    """What a script needs to draw the faces, and to draw and name the cards."""
    return {
        "sprite": static("cards.svg"),
        "faces": static("faces.svg"),
        "cards": {card: card_name(card) for card in DECK_ORDER},
        "colors": COLOR_NAMES,
    }
