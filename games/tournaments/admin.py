from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.engine.refusals import Code, Refused
from games.groups.access import add_organisers_banner
from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.admin.base import ForModerators, ModeratedAdmin, ModerationForm, ReadOnly
from games.moderation.services import moderate
from games.tables import typed_names
from games.tournaments import access
from games.tournaments.board import Board
from games.tournaments.models import Tournament
from games.tournaments.services import progress

CANCELLED = _("A moderator cancelled a tournament of %(group)s: %(reason)s")
UNNAMED = _("A moderator removed the name of a tournament of %(group)s: %(reason)s")


@admin.register(Tournament)
class TournamentAdmin(ForModerators, ReadOnly, ModeratedAdmin):
    list_display = ["__str__", "group", "status", "round", "created_at", "ended_at"]
    list_filter = ["status"]
    list_select_related = ["group", "season"]
    search_fields = ["name", "group__name"]
    search_help_text = _("Search by its name, or its group’s")
    ordering = ["-pk"]
    fields = ["group", ("status", "paused", "round"), ("created_at", "ended_at")]
    panel_template = "tournaments/admin.html"
    moderation_help = _("The reason goes into the audit log, and the group’s organisers read it too.")

    def panel(self, request: HttpRequest, obj: Tournament) -> dict[str, Any]:
        return {"board": Board(obj)}

    def moderation_form(self, request: HttpRequest, obj: Tournament, data: Any = None) -> ModerationForm:
        offered = {ActionKind.CANCEL: not obj.is_over, ActionKind.UNTITLE: bool(obj.name)}
        return ModerationForm(data, [kind for kind, is_offered in offered.items() if is_offered])

    def subjects(self, obj: Tournament, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"group_id": obj.group_id}

    def do(self, action: ModerationAction, obj: Tournament, form: ModerationForm) -> None:
        with access.changing(obj) as tournament:
            moderate(action)
            if action.kind == ActionKind.UNTITLE:
                typed_names.remove(tournament.name)
                tournament.name = ""
                tournament.save(update_fields=["name"])
            elif tournament.is_over:
                raise Refused(Code.TOURNAMENT_OVER)
            else:
                progress.cancel(tournament, timezone.now())
            add_organisers_banner(
                tournament.group, UNNAMED if action.kind == ActionKind.UNTITLE else CANCELLED, reason=action.reason
            )
        progress.catch_up(obj.pk)
