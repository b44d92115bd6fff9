"""The one page on which a superuser sets up the site, and sees how it is doing."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import user_passes_test
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from games.accounts.models import Subscription, User
from games.accounts.site_settings import ServiceState
from games.chat_apps.models import Bot, TelegramLink
from games.chat_apps.telegram import bot
from games.engine.formats import one_line
from games.models import Game
from games.notifications import email, push
from games.site import mail_views
from games.site.backups import admin as backups
from games.site.mail_form import MailForm
from games.site.models import ThisSite
from games.tables.services import show_new_limit
from games.web.forms import LinesField


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        widgets = {
            "announcement_ends": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            **{name: forms.Textarea({"rows": 4}) for name in ("barred_words", "privacy_text", "house_rules")},
        }
        field_classes = dict.fromkeys(("barred_words", "privacy_text", "house_rules"), LinesField)
        help_texts = {
            "name": _("It is shown in pages, mail, notifications and the installed app."),
            "contact": _("Everyone sees it. Players write to it about their data."),
            "open_signup": _("Otherwise, only a table’s or a group’s link lets someone in."),
            "announcement_ends": _("Leave it empty to show the announcement until you remove it."),
            "chat_mode": _("A group or a table can be stricter, and never freer."),
            "barred_words": _(
                "One word or phrase on each line. It is kept out of chat and of new names, whatever its capitals and "
                "accents. A longer word that contains it is let through, so list each form that you mean."
            ),
            "privacy_text": _("It opens the privacy page. Say who runs this site, and how to reach them."),
            "backups_kept": _("With 0, none is made, and each that is left goes when it is 30 days old."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for shown in self.fields.values():
            shown.show_hidden_initial = True  # so that a page which has been open for long undoes nobody's changes
            if most := getattr(shown, "max_length", None):
                shown.help_text = f"{shown.help_text} {_('Up to %(most)s characters.') % {'most': most}}"
        for name, (variable, value) in ThisSite.from_the_environment().items():
            if field := self.fields.get(name):
                field.disabled, self.initial[name] = True, value
                field.help_text = _("%(variable)s is set in the environment, and wins.") % {"variable": variable}

    def clean_name(self) -> str:
        return one_line(self.cleaned_data["name"])

    def clean(self) -> None:
        ends = self.cleaned_data.get("announcement_ends")
        is_new = {"announcement", "announcement_ends"} & set(self.changed_data)
        if is_new and self.cleaned_data.get("announcement") and ends and ends < timezone.localdate():
            self.add_error("announcement_ends", _("That day has already passed."))


def _is_a_superuser_or_refused(user: Any) -> bool:
    if not user.is_superuser:
        raise PermissionDenied  # a moderator is logged in already, so the login page would be no help
    return True


@admin.register(ThisSite)
class ThisSiteAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = SiteForm
    change_form_template = "site/admin/this_site.html"

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return [
            (None, {"fields": ["name", "contact", "open_signup", "announcement", "announcement_ends"]}),
            (_("Chat"), {"fields": ["chat_mode", "barred_words"]}),
            (_("Privacy and conduct"), {"fields": ["privacy_text", "house_rules"]}),
            (_("Backups"), {"fields": ["backups_kept"]}),
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_view_permission = has_change_permission

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        """There is one row, so there is no list, and nothing to add or delete."""

        def guarded(view: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
            return self.admin_site.admin_view(user_passes_test(_is_a_superuser_or_refused)(view))

        return [
            path("", guarded(self.settings_view), name="site_thissite_changelist"),
            path("test/", guarded(require_POST(self.test_view)), name="site_thissite_test"),
            path("backup/", guarded(backups.download), name="site_thissite_backup"),
            path("telegram/", guarded(require_POST(self.telegram_view)), name="site_thissite_telegram"),
            path("mail/", guarded(mail_views.set_up), name="site_thissite_mail"),
            path("mail/remove/", guarded(mail_views.remove), name="site_thissite_mail_remove"),
        ]

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> ThisSite:
        return ThisSite.stored()

    def settings_view(self, request: HttpRequest) -> HttpResponse:
        context = {
            "title": _("This site"),
            "subtitle": None,
            "version": version("unosite"),
            "database": f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}",
            "backups": backups.state(),
            "states": ServiceState.objects.in_bulk(),
            "mail_form": MailForm(),
            "devices": Subscription.objects.count(),
            "bot": Bot.current(),
            "has_a_given_token": bool(settings.TELEGRAM_TOKEN),
            "linked": TelegramLink.objects.count(),
            "address": request.session.pop("test_address", cast(User, request.user).email),
            "show_save_and_continue": False,
            "show_delete": False,
        }
        return self.change_view(request, str(ThisSite.ONLY_ID), extra_context=context)

    def save_model(self, request: HttpRequest, obj: ThisSite, form: Any, change: bool) -> None:
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        ThisSite.objects.update_or_create(pk=ThisSite.ONLY_ID, defaults=changes)
        if "chat_mode" in form.changed_data:
            transaction.on_commit(partial(show_new_limit, Game.objects.all()))

    def response_change(self, request: HttpRequest, obj: ThisSite) -> HttpResponse:
        messages.success(request, _("Saved."))
        return redirect("admin:site_thissite_changelist")

    def test_view(self, request: HttpRequest) -> HttpResponse:
        try:
            why = self._send_a_test(request)
        except ValidationError as error:
            why = error.messages[0]
        if why:
            messages.error(request, _("The test failed: %(why)s") % {"why": why})
        else:
            messages.success(request, _("The test was sent. See whether it arrives."))
        return redirect("admin:site_thissite_changelist")

    @method_decorator(sensitive_post_parameters())
    def telegram_view(self, request: HttpRequest) -> HttpResponse:
        if "remove" in request.POST:
            bot.remove()
        elif why := bot.set_up(request.POST.get("token", "")):
            messages.error(request, _("The test failed: %(why)s") % {"why": why})
        else:
            works = _("The bot %(name)s works. Players can now link Telegram in their settings.")
            messages.success(request, works % {"name": Bot.current()})
        return redirect("admin:site_thissite_changelist")

    def _send_a_test(self, request: HttpRequest) -> str | None:
        if "address" not in request.POST:
            return push.try_push(cast(User, request.user))
        request.session["test_address"] = request.POST["address"]
        return email.try_mail(forms.EmailField().clean(request.POST["address"]))
