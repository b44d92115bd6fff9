from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from games.actions.moderation import Action
from games.admin.base import DeedForm, ModeratedAdmin, ReadOnly
from games.models import Message
from games.reads.timeline import timeline

ON_A_PLAYER = [Action.WARN, Action.MUTE, Action.BAN, Action.NEW_NAME]


@admin.register(Message)
class MessageAdmin(ReadOnly, ModeratedAdmin):
    list_display = ["text", "author", "game", "at", "hidden"]
    list_filter = ["hidden"]
    list_select_related = ["author", "game"]
    search_fields = ["text", "author__username"]
    ordering = ["-pk"]
    fields = ["text", ("author", "game", "at", "hidden")]
    panel_template = "admin/timeline.html"

    def panel(self, request: HttpRequest, obj: Message) -> dict[str, Any]:
        return {"timeline": timeline(obj.game, obj.at), "marked": obj}

    def deed_form(self, request: HttpRequest, obj: Message, data: Any = None) -> DeedForm:
        return DeedForm(data, [*([] if obj.hidden else [Action.HIDE]), *ON_A_PLAYER], about=obj.author)

    def subjects(self, obj: Message, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"game": obj.game, "message": obj, "player": obj.author}
