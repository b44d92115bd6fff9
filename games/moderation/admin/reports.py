"""Reports, and the audit log."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games.models import AuditEntry, Report
from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.admin.base import (
    ON_A_PLAYER,
    ListedFiltersAdmin,
    ModeratedAdmin,
    ModerationForm,
    ReadOnly,
    named_entries,
)
from games.moderation.admin.games import possible_at, timeline
from games.moderation.services import moderate


@admin.register(Report)
class ReportAdmin(ReadOnly, ModeratedAdmin):
    list_display = ["reason", "about", "status", "reporter", "created_at"]
    list_filter = ["status"]
    list_select_related = ["player", "reporter", "group"]
    ordering = ["-status", "pk"]  # the open ones first, the oldest on top
    panel_template = "moderation/admin/timeline.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return Report.shown_to(request.user).order_by(*self.ordering)

    @admin.display(description=_("About"), ordering="player")
    def about(self, report: Report) -> str:
        return str(
            report.player
            or report.group
            or (_("A closed account") if report.about_closed_account else _("The whole game"))
        )

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj and obj.group:
            return ["reason", "group", ("reporter", "created_at", "status")]
        about = "player" if obj and obj.player else "about"
        return [
            "reason",
            (about, "kept_text" if obj and obj.kept_text else "message"),
            ("reporter", "game", "created_at", "status"),
        ]

    def panel(self, request: HttpRequest, obj: Report) -> dict[str, Any]:
        if obj.game is None:
            return {"panel_template": "groups/admin/group_report.html" if obj.group else None}
        return {
            "timeline": timeline(obj.game, obj.message.at if obj.message else obj.created_at),
            "marked": obj.message,
        }

    def moderation_form(self, request: HttpRequest, obj: Report, data: Any = None) -> ModerationForm:
        if obj.status != Report.Status.OPEN:
            return ModerationForm(data, [])
        if obj.about_closed_account or obj.game is None:  # a group is renamed or closed on its own page
            return ModerationForm(data, [ActionKind.DISMISS])
        on_the_game = [ActionKind.ANNUL] if obj.game.is_over else [ActionKind.PAUSE, ActionKind.END]
        on_the_game += [ActionKind.UNNAME] if obj.game.name else []
        actions = [*([ActionKind.HIDE] if obj.message else []), *(ON_A_PLAYER if obj.player else on_the_game)]
        form = ModerationForm(data, [*actions, ActionKind.DISMISS], about=obj.player)
        can_hide = [ActionKind.HIDE] if obj.message and not obj.message.hidden else []
        if can_hide:  # since a sanction closes the report
            form.fields["hide"] = forms.BooleanField(
                label=_("If you act against its writer, also hide the message"), required=False, initial=True
            )
        form.offer_only([*possible_at(obj.game), *can_hide, *ON_A_PLAYER, ActionKind.DISMISS])
        return form

    def subjects(self, obj: Report, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"report": obj, "game": obj.game, "player": obj.player, "message": obj.message}

    def do(self, action: ModerationAction, obj: Report, form: ModerationForm) -> None:
        moderate(action)
        if form.cleaned_data.get("hide") and action.kind in ON_A_PLAYER:
            moderate(replace(action, kind=ActionKind.HIDE, report=None))

    def after_action(self, request: HttpRequest, obj: Report, action: ModerationAction) -> HttpResponse:
        """On to the next in the queue."""
        following = Report.awaiting(request.user).order_by("pk").first()
        return redirect("admin:games_report_change", following.pk) if following else redirect("admin:index")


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
