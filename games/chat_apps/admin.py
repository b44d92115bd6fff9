from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from games.chat_apps import group_chats
from games.chat_apps.models import GroupChat
from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.admin.base import ForModerators, ModeratedAdmin, ModerationForm, ReadOnly
from games.moderation.services import moderate


@admin.register(GroupChat)
class GroupChatAdmin(ForModerators, ReadOnly, ModeratedAdmin):
    """Its address is on no page."""

    list_display = ["__str__", "title", "created_at", "error"]
    list_filter = ["service"]
    list_select_related = ["group"]
    ordering = ["-pk"]
    fields = ["group", ("service", "title"), "added_by", "created_at", "error"]
    moderation_help = _("The reason goes into the audit log.")

    def moderation_form(self, request: HttpRequest, obj: GroupChat, data: Any = None) -> ModerationForm:
        return ModerationForm(data, [ActionKind.DISCONNECT])

    def subjects(self, obj: GroupChat, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"group_id": obj.group_id}

    def do(self, action: ModerationAction, obj: GroupChat, form: ModerationForm) -> None:
        moderate(action)
        group_chats.lose(obj)

    def after_action(self, request: HttpRequest, obj: Any, action: ModerationAction) -> HttpResponse:
        return redirect("admin:chat_apps_groupchat_changelist")
