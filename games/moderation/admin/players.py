from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.accounts import new_names, sanctions
from games.accounts.forms import SuperuserPasswordForm
from games.accounts.logins import recheck_sockets
from games.accounts.models import User
from games.accounts.names import fold
from games.engine.refusals import Code, Refused
from games.models import Report
from games.models.moderation import MODERATORS
from games.moderation.actions import ActionKind, ModerationAction
from games.moderation.admin.base import ON_A_PLAYER, ModeratedAdmin, ModerationForm, named_entries
from games.tables.queries import games_of
from games.web.links import link_to

RECENT = 20


class RowsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def clean(self, value: Any) -> Any:
        """Django would look the ids up first, and a huge one overflows on SQLite."""
        return super().clean(forms.MultipleChoiceField(choices=self.choices, required=False).clean(value))


class NewPlayerForm(AdminUserCreationForm):  # type: ignore[type-arg]
    def clean_username(self) -> str:
        name: str = User.normalize_username(self.cleaned_data["username"])
        new_names.validate(name)
        return name


@admin.register(User)
class PlayerAdmin(ModeratedAdmin, UserAdmin):  # type: ignore[type-arg]
    """Moderators only read it. Whoever may change users also sets passwords and rights here."""

    list_display = ["username", "standing", "is_staff", "date_joined"]
    list_filter = ["is_staff", "name_only"]
    search_fields = ["username", "name_key", "former_names__name_key"]
    readonly_fields = [
        "standing",
        "name_only",
        "former",
        "avatar",
        "avatar_color",
        "large_print",
        "date_joined",
        "last_login",
    ]
    filter_horizontal = []
    add_form = NewPlayerForm
    change_password_form = SuperuserPasswordForm
    panel_template = "moderation/admin/player.html"

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return self.add_fieldsets
        about = ["username", "standing", ("name_only", "former"), ("avatar", "avatar_color", "large_print")]
        shown = [(None, {"fields": [*about, ("date_joined", "last_login")]})]
        fields = ["password", "is_active", "is_staff", "is_superuser", "groups"]
        rights = (_("Password and rights"), {"fields": fields, "classes": ["collapse"]})
        return [*shown, rights] if self.has_change_permission(request, obj) else shown

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """A name is copied onto seats, so only renaming in `profiles` changes it. Nobody can shut themselves out."""
        own = ["is_active", "is_staff", "is_superuser"] if obj == request.user else []
        return [*self.readonly_fields, *(["username"] if obj else []), *own]

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        """One's own takes the old password, which this page does not ask for."""
        if self.get_object(request, id) == request.user:
            return redirect("account_change_password")
        return super().user_change_password(request, id, form_url)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        """The group that the site makes is stored under its English name."""
        options |= {"form_class": RowsField, "widget": forms.CheckboxSelectMultiple}
        field: Any = super().formfield_for_manytomany(db_field, request, **options)
        field.help_text = ""
        field.label_from_instance = lambda group: _("Moderators") if group.name == MODERATORS else group.name
        return field

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only closing an account also resigns its games and clears its seats."""
        return False

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """A superuser or a moderator must be able to open the admin, and one who leaves the group must not."""
        user = User.objects.filter(pk=form.instance.pk)
        moderator = user.filter(groups__permissions__codename="moderate")
        was_one = moderator.exists()
        super().save_related(request, form, formsets, change)
        user.filter(is_superuser=True).update(is_staff=True)
        if not moderator.update(is_staff=True) and was_one:
            user.filter(is_superuser=False).update(is_staff=False)
        recheck_sockets(form.instance.pk)  # in case they were deactivated

    @admin.display(description=_("standing"))
    def standing(self, user: User) -> str:
        return "; ".join(sanctions.in_force(user)) or str(_("Good"))

    @admin.display(description=_("former names"))
    def former(self, user: User) -> str:
        return ", ".join(map(str, user.former_names.order_by("pk"))) or self.get_empty_value_display()

    def panel(self, request: HttpRequest, obj: User) -> dict[str, Any]:
        reports = Report.shown_to(request.user).order_by("-pk")
        return {
            "games": games_of(obj).defer("snapshot")[:RECENT],
            "reports_about": reports.filter(player=obj)[:RECENT],
            "reports_by": reports.filter(reporter=obj)[:RECENT],
            "entries": named_entries().filter(player_id=obj.pk)[:RECENT],
        }

    def moderation_form(self, request: HttpRequest, obj: User, data: Any = None) -> ModerationForm:
        offered = {
            ActionKind.UNWARN: named_entries().filter(player_id=obj.pk, action=ActionKind.WARN).exists(),
            ActionKind.UNMUTE: obj.is_muted,
            ActionKind.UNBAN: obj.is_banned,
        }
        actions = [*ON_A_PLAYER, *(action for action, applies in offered.items() if applies)]
        if not request.user.is_superuser:
            return ModerationForm(data, actions, about=obj)
        role = ActionKind.DEMOTE if User.moderators().contains(obj) else ActionKind.PROMOTE
        if obj != request.user:
            actions.append(ActionKind.RESET_LINK)
        if Authenticator.objects.filter(user=obj).exists():
            actions.append(ActionKind.REMOVE_2FA)
        form = ModerationForm(data, [*actions, ActionKind.PROMOTE, ActionKind.DEMOTE, ActionKind.ERASE], about=obj)
        form.offer_only([*actions, *([] if obj.is_superuser else [role]), ActionKind.ERASE])
        if obj != request.user:
            form.fields["name"] = forms.CharField(label=_("To close the account, type its name"), required=False)
        return form

    def do(self, action: ModerationAction, obj: User, form: ModerationForm) -> None:
        if action.kind == ActionKind.ERASE and fold(form.cleaned_data.get("name", obj.username)) != obj.name_key:
            raise Refused(Code.MALFORMED, _("Closing an account cannot be undone. Type its name to confirm."))
        super().do(action, obj, form)

    def subjects(self, obj: User, chosen: dict[str, Any]) -> dict[str, Any]:
        return {"player": obj}

    def after_action(self, request: HttpRequest, obj: User, action: ModerationAction) -> HttpResponse:
        if action.kind == ActionKind.ERASE:
            return redirect("admin:accounts_user_changelist")
        if action.kind == ActionKind.RESET_LINK:
            keys = {"uidb36": user_pk_to_url_str(obj), "key": default_token_generator.make_token(obj)}
            link = link_to(request, reverse("account_reset_password_from_key", kwargs=keys))
            messages.warning(request, _("Pass this on. It works once, within three days: %(link)s") % {"link": link})
        return super().after_action(request, obj, action)
