from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.accounts.names import letter_keys
from games.engine.formats import one_line
from games.engine.formats.requests import MAX_TITLE_LENGTH
from games.engine.refusals import Code, Refused
from games.groups import access
from games.groups.models import Group
from games.groups.services import login_requests, organising
from games.models import Report
from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.admin.base import ForModerators, ModeratedAdmin, ModerationForm, ReadOnly, named_entries
from games.moderation.services import close_report, moderate
from games.tables import typed_names

RECENT = 20
CLOSED, RENAMED = _("A moderator closed %(group)s: %(reason)s"), _("A moderator renamed it %(group)s: %(reason)s")


@admin.register(Group)
class GroupAdmin(ForModerators, ReadOnly, ModeratedAdmin):
    """It never shows a group's link, which would let a moderator in as a member."""

    list_display = ["__str__", "size", "created_at", "closed_at"]
    search_fields = ["name", "members__user__username"]
    search_help_text = _("Search by the group’s name, or a member’s")
    ordering = ["-pk"]
    fields = ["name", ("created_at", "closed_at", "auto_deal")]
    panel_template = "groups/admin/group.html"
    moderation_help = _("The reason goes into the audit log, and the group’s organisers read it too.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return Group.objects.annotate(member_count=Count("members", distinct=True))

    @admin.display(description=_("members"), ordering="member_count")
    def size(self, group: Any) -> int:
        return int(group.member_count)

    def panel(self, request: HttpRequest, obj: Group) -> dict[str, Any]:
        return {
            "reports": obj.reports.filter(status=Report.Status.OPEN),
            "members": obj.members.select_related("user").order_by("-is_organiser", "user__name_key"),
            "games": obj.games.defer("snapshot").prefetch_related("players").order_by("-pk")[:RECENT],
            "let_back_in": login_requests.lately_used(obj),
            "entries": named_entries().filter(group_id=obj.pk)[:RECENT],
        }

    def moderation_form(self, request: HttpRequest, obj: Group, data: Any = None) -> ModerationForm:
        form = ModerationForm(data, [ActionKind.RENAME, *([] if obj.closed_at else [ActionKind.CLOSE])])
        form.fields["name"] = forms.CharField(label=_("New name"), max_length=MAX_TITLE_LENGTH, required=False)
        form.fields["allow_old_name"] = forms.BooleanField(label=_("The old name may be used again"), required=False)
        return form

    def subjects(self, obj: Group, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"group_id": obj.pk}

    def do(self, action: ModerationAction, obj: Group, form: ModerationForm) -> None:
        """Either action answers the group's open reports, and its organisers read the reason."""
        with access.changing(obj.pk) as group:
            if action.kind == ActionKind.CLOSE:
                organising.shut(group)
            else:
                name = one_line(form.cleaned_data["name"])
                if not name:
                    raise Refused(Code.MALFORMED, _("Type the new name."))
                if not (form.cleaned_data["allow_old_name"] or letter_keys(name) & letter_keys(group.name)):
                    typed_names.remove(group.name)
                group.name, group.named_by = name, None
                group.save(update_fields=["name", "named_by"])
            moderate(action)
            for report in group.reports.filter(status=Report.Status.OPEN):
                close_report(action, report)
            access.add_organisers_banner(
                group, CLOSED if action.kind == ActionKind.CLOSE else RENAMED, reason=action.reason
            )
