from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.actions.moderation import Action
from games.admin.base import DeedForm, ModeratedAdmin, ReadOnly
from games.formats.snapshots import UnreadableSnapshot
from games.models import Game
from games.reads.snapshots import snapshot_of
from games.reads.timeline import VERSIONS_IN_A_PAGE, timeline
from games.reads.views import common_view
from games.words.notes import tell_note
from games.words.series import series_in_words
from unosite.accounts.models import User

ACTIONS: dict[str, list[Action]] = {
    Game.Status.WAITING: [Action.REMOVE, Action.END],
    Game.Status.PLAYING: [Action.PAUSE, Action.MORE_TIME, Action.TIME_OUT, Action.REPLACE, Action.REMOVE, Action.END],
    Game.Status.PAUSED: [Action.RESUME, Action.PAUSE, Action.REPLACE, Action.REMOVE, Action.END],
    Game.Status.FINISHED: [Action.ANNUL],
    Game.Status.ABANDONED: [],
}


@admin.register(Game)
class GameAdmin(ReadOnly, ModeratedAdmin):
    list_display = ["__str__", "status", "pace", "public", "names", "created_at"]
    list_filter = ["status", "pace", "public", "lesson"]
    search_fields = ["players__name", "name"]
    search_help_text = _("Search by player, or by the table’s name")
    fields = [
        ("status", "pace", "public", "group"),
        ("rated", "walkover", "annulled"),
        ("play_now", "lesson"),
        ("created_at", "started_at", "ended_at"),
        ("turn_seconds", "slap_seconds", "cut_seconds"),
        ("reflex_slap", "slap_ahead"),
        ("rules", "in_its_series"),
    ]
    panel_template = "admin/game.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return Game.objects.defer("snapshot").prefetch_related("players")

    @admin.display(description=_("players"))
    def names(self, game: Game) -> str:
        return ", ".join(player.name for player in game.players.all())

    @admin.display(description=_("Series"))
    def in_its_series(self, game: Game) -> str | None:
        return series_in_words(game) if game.series else None

    def panel(self, request: HttpRequest, obj: Game) -> dict[str, Any]:
        newest, asked = obj.version + 1, request.GET.get("before", "")
        before = min(int(asked[:18]), newest) if asked.isdecimal() else newest
        context = {
            "game": obj,
            "timeline": timeline(obj, before=before),
            "earlier": before - VERSIONS_IN_A_PAGE if before - VERSIONS_IN_A_PAGE > 1 else None,
            "later": before + VERSIONS_IN_A_PAGE if before < newest else None,
            "notes": [tell_note(note) for note in obj.notes],
        }
        players = list(obj.players.select_related("user"))
        try:
            view = common_view(obj, players, snapshot_of(obj, timezone.now())[0], timezone.now())
        except UnreadableSnapshot:
            return context
        return context | {"view": view, "seats": list(zip(players, view["players"], strict=True))}

    def deed_form(self, request: HttpRequest, obj: Game, data: Any = None) -> DeedForm:
        players = None if obj.is_over else User.objects.filter(seats__game=obj)
        actions = [Action.END] if obj.set_aside_at else ACTIONS[obj.status]
        form = DeedForm(data, [*([] if obj.annulled else actions), *([Action.UNNAME] if obj.name else [])], players)
        form.initial["seen"] = obj.version
        return form

    def subjects(self, obj: Game, form: DeedForm) -> dict[str, Any]:
        about_a_seat = form.cleaned_data["action"] in (Action.REPLACE, Action.REMOVE)
        return {"game": obj, "player": form.cleaned_data["player"] if about_a_seat else None}
