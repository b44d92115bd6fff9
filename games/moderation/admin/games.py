"""Games and their messages. The moves are shown as a spectator saw them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.accounts.models import User
from games.accounts.site_settings import ChatMode
from games.engine.deciding.teams import in_teams
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.rules import see_events
from games.models import Game, LoggedMove, Message
from games.moderation.actions import ActionKind
from games.moderation.admin.base import ON_A_PLAYER, ModeratedAdmin, ModerationForm, ReadOnly
from games.tables.chat import mode_of
from games.tables.game_view import common_view, state_of
from games.tables.queries import snapshot_of
from games.web.log_text import Narrator, tell_note
from games.web.words import all_rules, names_of, series_in_words, teams_in_words

AROUND = 15
VERSIONS_IN_A_PAGE = 200

ACTIONS: dict[str, list[ActionKind]] = {
    Game.Status.WAITING: [ActionKind.REMOVE, ActionKind.END],
    Game.Status.PLAYING: [
        ActionKind.PAUSE,
        ActionKind.MORE_TIME,
        ActionKind.TIME_OUT,
        ActionKind.REPLACE,
        ActionKind.REMOVE,
        ActionKind.END,
    ],
    Game.Status.PAUSED: [ActionKind.RESUME, ActionKind.PAUSE, ActionKind.REPLACE, ActionKind.REMOVE, ActionKind.END],
    Game.Status.FINISHED: [ActionKind.ANNUL],
    Game.Status.ABANDONED: [],
}


class Line(NamedTuple):
    at: datetime
    words: str
    message: Message | None = None


def timeline(game: Game, around: datetime | None = None, *, before: int | None = None) -> list[Line]:
    """All of it, the lines on each side of a moment, or the page of the versions just under `before`."""
    moves, messages = game.moves.all(), game.messages.select_related("author")
    if before is not None:
        page = (before - VERSIONS_IN_A_PAGE, before - 1)
        return _lines(game, moves.filter(version__range=page), messages.filter(number__range=page))
    if around is None:
        return _lines(game, moves, messages)
    most = 5 * AROUND  # a slap is a move with no words
    earlier = _lines(game, *(rows.filter(at__lte=around).reverse()[:most][::-1] for rows in (moves, messages)))
    later = _lines(game, *(rows.filter(at__gt=around)[:most] for rows in (moves, messages)))
    return earlier[-AROUND:] + later[:AROUND]


def _lines(game: Game, moves: Iterable[Any], messages: Iterable[Any]) -> list[Line]:
    narrator = Narrator([player.name for player in game.players.all()])
    lines = [Line(move.at, words) for move in moves if (words := _told(narrator, move))]
    lines += [Line(message.at, message.text, message) for message in messages]
    return sorted(lines, key=lambda line: line.at)


def _told(narrator: Narrator, move: LoggedMove) -> str:
    try:
        return " ".join(narrator.tell(see_events(move.events, None)))
    except (LookupError, TypeError, AttributeError):
        return gettext("This move is unreadable.")  # a broken game's page must open, to end it


def possible_at(game: Game) -> list[ActionKind]:
    """The actions that would change that game, as it stands."""
    possible = {ActionKind.END: not game.is_over, ActionKind.UNNAME: bool(game.name)}
    possible[ActionKind.ANNUL] = game.status == Game.Status.FINISHED and not game.annulled
    people = [player for player in game.players.all() if player.user_id]
    if game.status == Game.Status.WAITING:
        possible[ActionKind.REMOVE] = bool(people)
    elif not (game.is_over or game.set_aside_at) and (snapshot := _readable_snapshot(game)):
        playing = [player for player in people if player.seat not in snapshot.position.resigned]
        paused_by = snapshot.pause.by if snapshot.pause else None
        possible |= {
            ActionKind.PAUSE: paused_by != "moderator",
            ActionKind.RESUME: paused_by in ("moderator", "host"),
            ActionKind.MORE_TIME: not paused_by and snapshot.clock.phase == "turn",
            ActionKind.TIME_OUT: not paused_by and snapshot.position.slaps is None,
            ActionKind.REPLACE: any(not player.replaced for player in playing),
            ActionKind.REMOVE: bool(playing),
        }
    return [action for action, is_possible in possible.items() if is_possible]


def _readable_snapshot(game: Game) -> Snapshot | None:
    try:
        return snapshot_of(game, timezone.now())[0]
    except UnreadableSnapshot:
        return None


@admin.register(Game)
class GameAdmin(ReadOnly, ModeratedAdmin):
    list_display = ["__str__", "status", "pace", "public", "names", "created_at"]
    list_filter = ["status", "pace", "public", "lesson"]
    search_fields = ["players__name", "name"]
    search_help_text = _("Search by player, or by the table’s name")
    fields = [
        ("status", "pace", "public", "group"),
        ("rated", "walkover", "annulled"),
        ("play_now", "lesson", "chat"),
        ("created_at", "started_at", "ended_at"),
        ("turn_seconds", "slap_seconds", "cut_seconds", "slap_mode"),
        ("house_rules", "teams", "in_its_series", "more_settings"),
    ]
    panel_template = "moderation/admin/game.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return Game.objects.defer("snapshot").prefetch_related("players")

    @admin.display(description=_("players"))
    def names(self, game: Game) -> str:
        players, teams = list(game.players.all()), game.options.teams
        if teams and game.started_at:
            return " \N{MULTIPLICATION SIGN} ".join(map(names_of, in_teams(players, teams)))
        return ", ".join(player.name for player in players)

    @admin.display(description=_("chat"))
    def chat(self, game: Game) -> object:
        return ChatMode(mode_of(game.as_row())).label

    @admin.display(description=_("house rules"))
    def house_rules(self, game: Game) -> str:
        return ", ".join(str(rule.name) for name, rule in all_rules().items() if getattr(game.options, name))

    @admin.display(description=_("teams"))
    def teams(self, game: Game) -> str:
        hands = f" ({gettext('Open hands')})" if game.options.open_partners else ""
        return teams_in_words(game) + hands or self.get_empty_value_display()

    @admin.display(description=_("in a series"))
    def in_its_series(self, game: Game) -> str:
        return series_in_words(game) if game.series else self.get_empty_value_display()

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
            view = common_view(state_of(obj, [player.as_row() for player in players]), timezone.now())
        except UnreadableSnapshot:
            return context
        return context | {"view": view, "seats": list(zip(players, view["players"], strict=True))}

    def moderation_form(self, request: HttpRequest, obj: Game, data: Any = None) -> ModerationForm:
        players = None if obj.is_over else User.objects.filter(seats__game=obj)
        actions = [ActionKind.END] if obj.set_aside_at else ACTIONS[obj.status]
        form = ModerationForm(
            data, [*([] if obj.annulled else actions), *([ActionKind.UNNAME] if obj.name else [])], players
        )
        form.initial["seen"] = obj.version
        form.offer_only(possible_at(obj))
        return form

    def subjects(self, obj: Game, chosen: dict[str, Any]) -> dict[str, Any]:
        about_a_seat = chosen.get("action") in (ActionKind.REPLACE, ActionKind.REMOVE)
        return {"game": obj, "player": chosen["player"] if about_a_seat else None}


@admin.register(Message)
class MessageAdmin(ReadOnly, ModeratedAdmin):
    list_display = ["text", "author", "game", "at", "hidden"]
    list_filter = ["hidden"]
    list_select_related = ["author", "game"]
    search_fields = ["text", "author__username"]
    ordering = ["-pk"]
    fields = ["text", ("author", "game", "at", "hidden")]
    panel_template = "moderation/admin/timeline.html"

    def panel(self, request: HttpRequest, obj: Message) -> dict[str, Any]:
        return {"timeline": timeline(obj.game, obj.at), "marked": obj}

    def moderation_form(self, request: HttpRequest, obj: Message, data: Any = None) -> ModerationForm:
        return ModerationForm(data, [*([] if obj.hidden else [ActionKind.HIDE]), *ON_A_PLAYER], about=obj.author)

    def subjects(self, obj: Message, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"game": obj.game, "message": obj, "player": obj.author}
