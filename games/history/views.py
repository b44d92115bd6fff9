from urllib.parse import urlsplit

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import Resolver404, resolve, reverse

from games.accounts.faces import faces_of
from games.accounts.models import User
from games.history import figures, queries, replay, timeline
from games.history.finishers import finishers_of, podium_of
from games.history.forms import SearchForm
from games.history.replay import result_for
from games.history.rows import row_of
from games.models import Game, Player
from games.tables.game_view import view_of
from games.tables.queries import game_to_watch, record_for
from games.tables.views import card_words
from games.web.guards import PlayerRequest, for_players
from games.web.links import link_to, local_path

ON_A_PROFILE = 3
PARTNERS_SHOWN = 6
LISTS_OF_MATCHES = ("history", "history_of", "profile")


@for_players
def history(request: PlayerRequest, user_id: int | None = None) -> HttpResponse:
    player = request.user if user_id is None else get_object_or_404(User, pk=user_id)
    form = SearchForm(request.GET)
    results, older = queries.games_and_series(request.user, player, form.search()) if form.is_valid() else ([], None)
    context = {
        "player": player,
        "form": form,
        "total": figures.total_of(list(queries.standings(player))),
        "has_any": bool(results) or queries.has_any(request.user, player),
        "rows": list(map(row_of, results)),
        "older": older,
        "partners": queries.partners(player)[:PARTNERS_SHOWN] if player == request.user and not request.GET else [],
    }
    return render(request, "history/history.html", context)


@for_players
def profile(request: PlayerRequest, user_id: int) -> HttpResponse:
    player = get_object_or_404(User, pk=user_id)
    standings = list(queries.standings(player))
    latest, _ = queries.games_and_series(request.user, player, queries.Search(), ON_A_PROFILE)
    context = {
        "player": player,
        "may_challenge": queries.may_challenge(request.user, player),
        "total": figures.total_of(standings),
        "ratings": [(row, figures.rating_line(player, row)) for row in standings if row.rated_games],
        "rivalry": queries.head_to_head(request.user, player),
        "partnership": None if player == request.user else request.user.partnerships.filter(partner=player).first(),
        "rows": list(map(row_of, latest)),
        "others": [] if player == request.user else [player],
    }
    return render(request, "history/profile.html", context)


@for_players
def leaderboard(request: PlayerRequest) -> HttpResponse:
    """With no pace asked for, it opens on one that has ratings."""
    pace = request.GET.get("pace", "")
    if pace not in Game.Pace.values:
        pace = next((pace for pace in Game.Pace.values if queries.leaderboard(pace).exists()), Game.Pace.LIVE)
    ranked = queries.with_ranks(queries.leaderboard(pace))
    context = {"paces": Game.Pace.choices, "pace": pace, "ranked": ranked, "podium": figures.podium_of(ranked)}
    return render(request, "history/leaderboard.html", context)


@for_players
def match(request: PlayerRequest, game_id: int) -> HttpResponse:
    """`?seat=` watches from one seat, `?move=` opens at a move, and `?from=` is the list to go back to."""
    game = game_to_watch(request.user, game_id)
    ended = view_of(request.user, game) if game.is_over else None
    if ended is None or ended["top"] is None:
        return redirect(game)
    players = list(game.players.all())
    seat = next((player.seat for player in players if str(player.seat) == request.GET.get("seat")), None)
    faces = list(faces_of(map(Player.as_row, players)))
    steps = timeline.steps_of(replay.frames_of(game, seat), faces)
    finishers = finishers_of(game, steps, faces)
    context = {
        "game": game,
        "seat": seat,
        "way_back": _way_back(request),
        "address": link_to(request, request.path),
        "steps": steps,
        "finishers": finishers,
        "podium": podium_of(game, finishers),
        "highlights": timeline.highlights(steps),
        "sheet": queries.sheet(request.user, game),
        "boot": {"view": {**ended, "seat": seat}, "frames": [step.frame.as_json() for step in steps], **card_words()},
    }
    return render(request, "history/match.html", context)


def _way_back(request: PlayerRequest) -> str:
    page = request.GET.get("from", "")
    try:
        if local_path(page) and resolve(urlsplit(page).path).url_name in LISTS_OF_MATCHES:
            return page
    except Resolver404:
        pass
    return reverse("history")


@for_players
def record(request: PlayerRequest, game_id: int) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="uno-{game_id}.json"'}
    return JsonResponse(record_for(request.user, game_id), headers=headers)


@for_players
def result(request: PlayerRequest, game_id: int) -> HttpResponse:
    return JsonResponse(result_for(request.user, game_id))
