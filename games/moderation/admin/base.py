"""What the moderators' pages share: nothing can be edited, and one form of buttons does the actions."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from games.accounts import sanctions
from games.accounts.models import FOR_GOOD, User
from games.engine.formats.requests import MAX_REASON_LENGTH
from games.engine.refusals import Refused
from games.models import AuditEntry
from games.moderation.actions import ActionKind, ModerationAction, in_force_until
from games.moderation.services import moderate, obstacle_to
from games.web.forms import LinesField

LENGTHS = [(1, _("An hour")), (24, _("A day")), (24 * 7, _("A week")), (24 * 30, _("A month")), (0, _("For good"))]
NEED_NO_REASON = (ActionKind.PROMOTE, ActionKind.DEMOTE)

ON_A_PLAYER = [ActionKind.WARN, ActionKind.MUTE, ActionKind.BAN, ActionKind.NEW_NAME]


class ModerationForm(forms.Form):
    action = forms.ChoiceField()
    reason = LinesField(label=_("Reason"), max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 2}))
    hours = forms.TypedChoiceField(label=_("A mute or ban lasts"), choices=LENGTHS, coerce=int, initial=24)
    shorten = forms.BooleanField(label=_("Shorten the mute or ban that is in force"), required=False)
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    player = forms.ModelChoiceField(User.objects.none(), label=_("Player to replace or remove"), required=False)

    def __init__(
        self, data: Any, actions: Sequence[ActionKind], players: Any = None, about: User | None = None
    ) -> None:
        super().__init__(data)
        self.about, self.in_force = about, sanctions.in_force(about) if about else []
        if not self.in_force:
            del self.fields["shorten"]
        self.actions, self.obstacles = actions, list[str]()
        self.fields["reason"].required = not (data and data.get("action") in NEED_NO_REASON)
        self.fields["action"].choices = [(action.value, action.label) for action in actions]  # type: ignore[attr-defined]
        if not {ActionKind.MUTE, ActionKind.BAN} & set(actions):
            del self.fields["hours"]
        if players is None:
            del self.fields["player"]
        else:
            self.fields["player"].queryset = players  # type: ignore[attr-defined]

    def offer_only(self, actions: Sequence[ActionKind]) -> None:
        """It still takes the others, so that a page which has gone stale is told exactly why not."""
        self.actions = [action for action in self.actions if action in actions]

    def buttons(self) -> list[tuple[ActionKind, bool]]:
        """Each with whether it needs a reason."""
        return [(action, action not in NEED_NO_REASON) for action in self.actions]

    def questions(self) -> list[forms.BoundField]:
        unasked = {"action", *([] if {ActionKind.MUTE, ActionKind.BAN} & set(self.actions) else ["hours", "shorten"])}
        return [field for field in self if field.name not in unasked and not field.is_hidden]


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ForModerators:
    """For a model with no permissions of its own."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.moderate")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)


class ListedFiltersAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter on any column, and `?seed__startswith=` spells out a secret."""
        return "\0" not in value and lookup.removesuffix("__exact").removesuffix("__id") in self.list_filter


class ModeratedAdmin(ListedFiltersAdmin):
    change_form_template = "moderation/admin/moderated.html"
    panel_template: str | None = None
    moderation_help: Promise | str = _(
        "The reason goes into the audit log. "
        "A player who is warned, muted, banned or asked for a new name reads it too."
    )

    def moderation_form(self, request: HttpRequest, obj: Any, data: Any = None) -> ModerationForm:
        return ModerationForm(data, [])

    def subjects(self, obj: Any, chosen: dict[str, Any]) -> dict[str, Any]:
        """The game, player, message and report that an action on this page is about, given the form's answers."""
        return {}

    def panel(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        return {}

    def do(self, action: ModerationAction, obj: Any, form: ModerationForm) -> None:
        moderate(action)

    def after_action(self, request: HttpRequest, obj: Any, action: ModerationAction) -> HttpResponse:
        return redirect("../change/")

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if obj := kwargs.get("obj"):
            context |= {"panel_template": self.panel_template, "title": str(obj), "subtitle": None} | self.panel(
                request, obj
            )
            if request.user.has_perm("games.moderate"):
                context["moderation_help"] = self.moderation_help
                form = context["moderation_form"] = self.moderation_form(request, obj)
                form.initial |= request.session.pop(self._draft_key(obj), {})
                self._drop_what_would_be_refused(cast(User, request.user), obj, form)
        return super().render_change_form(request, context, *args, **kwargs)

    def _drop_what_would_be_refused(self, moderator: User, obj: Any, form: ModerationForm) -> None:
        obstacles = {
            action: obstacle_to(ModerationAction(moderator=moderator, kind=action, reason="", **self.subjects(obj, {})))
            for action in form.actions
        }
        form.offer_only([action for action, obstacle in obstacles.items() if obstacle is None])
        form.obstacles = list(dict.fromkeys(obstacle.message for obstacle in obstacles.values() if obstacle))

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_moderate"
        view = self.admin_site.admin_view(require_POST(self.moderate_view))
        return [path("<int:object_id>/moderate/", view, name=name), *super().get_urls()]

    def moderate_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        if not request.user.has_perm("games.moderate"):
            raise PermissionDenied
        obj = self.get_object(request, str(object_id))
        if obj is None:
            raise Http404
        form = self.moderation_form(request, obj, request.POST)
        if not form.is_valid():
            field = next(field for field in form if field.errors)
            return self._refuse(request, obj, f"{field.label}: {field.errors[0]}")
        hours = form.cleaned_data.get("hours")
        action = ModerationAction(
            moderator=cast(User, request.user),
            kind=ActionKind(form.cleaned_data["action"]),
            reason=form.cleaned_data["reason"],
            until=timezone.now() + timedelta(hours=hours) if hours else FOR_GOOD,
            shorten=form.cleaned_data.get("shorten", False),
            seen=form.cleaned_data["seen"],
            **self.subjects(obj, form.cleaned_data),
        )
        try:
            self.do(action, obj, form)
        except Refused as refused:
            return self._refuse(request, obj, refused.message)
        messages.success(request, _("Done: %(action)s.") % {"action": action.kind.label})
        stays = form.about and not action.shorten and in_force_until(form.about, action.kind)
        if stays and stays > action.until:
            messages.warning(
                request, _("The longer one in force stays, %(until)s.") % {"until": sanctions.until(stays)}
            )
        return self.after_action(request, obj, action)

    def _refuse(self, request: HttpRequest, obj: Any, why: str) -> HttpResponse:
        """The page comes back with all that was typed."""
        typed = {
            name: request.POST[name]
            for name in ("reason", "hours", "shorten", "player", "name", "allow_old_name")
            if name in request.POST
        }
        request.session[self._draft_key(obj)] = typed
        messages.error(request, why)
        return redirect("../change/")

    def _draft_key(self, obj: Any) -> str:
        return f"moderation.{self.opts.model_name}.{obj.pk}"


def named_entries() -> QuerySet[AuditEntry]:
    """Newest first, each with the names of those whose accounts still exist."""

    def name(column: str) -> Subquery:
        return Subquery(User.objects.filter(pk=OuterRef(column)).values("username"))

    return AuditEntry.objects.annotate(moderator=name("moderator_id"), player=name("player_id")).order_by("-pk")
