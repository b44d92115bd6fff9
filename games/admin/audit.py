from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.admin.base import ListedFiltersAdmin, ReadOnly
from games.models import AuditEntry
from unosite.accounts.models import User


def named_entries() -> QuerySet[AuditEntry]:
    """Newest first, each with the names of those whose accounts still exist."""

    def name(column: str) -> Subquery:
        return Subquery(User.objects.filter(pk=OuterRef(column)).values("username"))

    return AuditEntry.objects.annotate(moderator=name("moderator_id"), player=name("player_id")).order_by("-pk")


@admin.register(AuditEntry)
class AuditAdmin(ReadOnly, ListedFiltersAdmin):
    list_display = ["action", "player", "reason", "moderator", "game_id", "group_id", "at"]
    list_filter = ["action"]
    fields = [
        "at",
        "moderator",
        "action",
        "player",
        "until",
        "reason",
        "game_id",
        "group_id",
        "message_id",
        "report_id",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return named_entries()

    @admin.display(description=_("moderator"))
    def moderator(self, entry: Any) -> str:
        return str(entry.moderator or f"#{entry.moderator_id}")

    @admin.display(description=_("player"))
    def player(self, entry: Any) -> str:
        return str(entry.player or (f"#{entry.player_id}" if entry.player_id else self.get_empty_value_display()))
