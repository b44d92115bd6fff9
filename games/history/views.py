from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.engine.refusals import Refused
from games.history import queries, replay
from games.history.queries import sheet
from games.history.replay import result_for
from games.models import Game, Result
from games.tables.game_view import view_of
from games.tables.queries import game_to_watch, record_for
from games.tables.views import card_words
from games.web.guards import PlayerRequest, for_players

ON_A_PROFILE = 5


def _day(label: Any) -> forms.Field:
    sensible = [MinValueValidator(queries.FIRST_DAY), MaxValueValidator(queries.LAST_DAY)]
    return forms.DateField(label=label, required=False, validators=sensible, widget=forms.DateInput({"type": "date"}))


class SearchForm(forms.Form):
    opponent = forms.CharField(label=_("Opponent"), required=False)
    outcome = forms.ChoiceField(
        label=_("Result"),
        required=False,
        choices=[("", _("Any")), (queries.COUNTED, _("Won or lost")), *Result.Outcome.choices],
    )
    pace = forms.ChoiceField(label=_("Pace"), required=False, choices=[("", _("Any")), *Game.Pace.choices])
    since = _day(_("First day"))
    until = _day(_("Last day"))
    before = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    def __init__(self, data: Any, player: User | None = None) -> None:
        super().__init__(data)
        self.player = player

    def clean_opponent(self) -> User | str | None:
        name = self.cleaned_data["opponent"]
        try:
            opponent = queries.opponent_named(name) if name else None
        except Refused as refused:
            raise forms.ValidationError(refused.message) from None
        if opponent and opponent == self.player:
            raise forms.ValidationError(_("This is %(name)s’s own history. Name an opponent.") % {"name": opponent})
        return opponent


@for_players
def history(request: PlayerRequest, user_id: int | None = None) -> HttpResponse:
    player = request.user if user_id is None else get_object_or_404(User, pk=user_id)
    form = SearchForm(request.GET, player)
    results, older = (
        queries.matches(request.user, player, queries.Search(**form.cleaned_data)) if form.is_valid() else ([], None)
    )
    return render(request, "history/history.html", {"player": player, "form": form, "results": results, "older": older})


@for_players
def profile(request: PlayerRequest, user_id: int) -> HttpResponse:
    player = get_object_or_404(User, pk=user_id)
    context = {
        "player": player,
        "standings": [(row, [queries.recent_ratings(player, row.pace)]) for row in queries.standings(player)],
        "rivalry": queries.head_to_head(request.user, player),
        "results": queries.matches(request.user, player, queries.Search(), ON_A_PROFILE)[0],
        "others": [] if player == request.user else [player],
    }
    return render(request, "history/profile.html", context)


@for_players
def leaderboard(request: PlayerRequest) -> HttpResponse:
    """With no pace asked for, it opens on one that has ratings."""
    pace = request.GET.get("pace", "")
    if pace not in Game.Pace.values:
        pace = next((pace for pace in Game.Pace.values if queries.leaderboard(pace).exists()), Game.Pace.LIVE)
    standings = queries.leaderboard(pace)
    context = {
        "paces": Game.Pace.choices,
        "pace": pace,
        "standings": standings,
        "ranked": queries.with_ranks(standings),
    }
    return render(request, "history/leaderboard.html", context)


@for_players
def match(request: PlayerRequest, game_id: int) -> HttpResponse:
    """`?seat=` watches from one seat, and `?move=` opens at a move."""
    game = game_to_watch(request.user, game_id)
    ended = view_of(request.user, game) if game.is_over else None
    if ended is None or ended["top"] is None:
        return redirect(game)
    players = list(game.players.all())
    seat = next((player.seat for player in players if str(player.seat) == request.GET.get("seat")), None)
    view, frames = {**ended, "seat": seat}, replay.frames_of(game, seat)
    results = {result.user_id: result for result in game.results.all()}
    context = {
        "game": game,
        "seat": seat,
        "seats": [(player, results.get(player.person or 0)) for player in players],
        "frames": frames,
        "sheet": sheet(request.user, game),
        "moments": replay.moments(frames),
        "largest_debt": replay.largest_debt(frames),
        "hand_sizes": replay.hand_sizes(frames),
        "boot": {"view": view, "frames": [frame.as_json() for frame in frames], **card_words()},
    }
    return render(request, "history/match.html", context)


@for_players
def record(request: PlayerRequest, game_id: int) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="uno-{game_id}.json"'}
    return JsonResponse(record_for(request.user, game_id), headers=headers)


@for_players
def result(request: PlayerRequest, game_id: int) -> HttpResponse:
    return JsonResponse(result_for(request.user, game_id))
