from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.admin.base import ForModerators, ModeratedAdmin, ModerationForm, ReadOnly
from games.moderation.services import moderate
from games.screens.models import Pairing


@admin.register(Pairing)
class PairingAdmin(ForModerators, ReadOnly, ModeratedAdmin):
    list_display = ["__str__", "user", "created_at", "until"]
    ordering = ["-pk"]
    fields = ["user", ("created_at", "until")]
    moderation_help = _("The reason goes into the audit log.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pairing]:
        return Pairing.objects.in_force().select_related("user", "game", "member__group")

    def moderation_form(self, request: HttpRequest, obj: Pairing, data: Any = None) -> ModerationForm:
        return ModerationForm(data, [ActionKind.UNPAIR])

    def subjects(self, obj: Pairing, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"player": obj.user, "game": obj.game, "group_id": obj.member.group_id if obj.member else None}

    def do(self, action: ModerationAction, obj: Pairing, form: ModerationForm) -> None:
        moderate(action)
        obj.delete()

    def after_action(self, request: HttpRequest, obj: Any, action: ModerationAction) -> HttpResponse:
        return redirect("admin:screens_pairing_changelist")
