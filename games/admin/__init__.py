"""Games in Django's admin. Admins play too, so no page here shows a hand, the draw pile or a seed."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from games.models import Game, Message, Player
from games.reads.logs import entry_for
from games.words.events import Narrator


class ReadOnly:
    """A game changes only through its locked action."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PlayerInline(ReadOnly, admin.TabularInline):  # type: ignore[type-arg]
    model = Player
    fields = ["seat", "name", "bot"]


class MessageInline(ReadOnly, admin.TabularInline):  # type: ignore[type-arg]
    model = Message
    fields = ["at", "author", "text", "talk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        return Message.objects.select_related("author")


@admin.register(Game)
class GameAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "status", "pace", "public", "names", "created_at"]
    list_filter = ["status", "pace", "public"]
    search_fields = ["players__name"]
    fields = [
        ("status", "pace", "public", "host"),
        ("created_at", "started_at", "ended_at"),
        ("seats", "turn_seconds", "slap_seconds", "cut_seconds"),
        "rules",
        "story",
    ]
    inlines = [PlayerInline, MessageInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return Game.objects.defer("snapshot", "seed").prefetch_related("players")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter on any column, and `?seed__startswith=` spells out a secret."""
        return lookup.removesuffix("__exact") in self.list_filter

    @admin.display(description=_("players"))
    def names(self, game: Game) -> str:
        return ", ".join(player.name for player in game.players.all())

    @admin.display(description=_("moves"))
    def story(self, game: Game) -> str:
        narrator = Narrator([player.name for player in game.players.all()])
        moves = game.moves.values_list("number", "events")
        entries = (entry_for(None, {"number": number, "events": events}) for number, events in moves)
        told = ((entry["number"], " ".join(narrator.tell(entry["events"]))) for entry in entries)
        return format_html_join("", "<div>{}. {}</div>", (move for move in told if move[1]))
