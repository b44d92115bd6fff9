from typing import Any

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.account.models import EmailConfirmationHMAC
from allauth.account.views import ConfirmEmailView, EmailView, SignupView
from allauth.usersessions.adapter import get_adapter
from allauth.usersessions.models import UserSession
from allauth.usersessions.views import ListUserSessionsView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views import i18n
from django.views.decorators.http import require_POST

from games.accounts import forms, logins
from games.accounts.adapter import device_name
from games.accounts.models import User


class SignUp(SignupView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:
            form.full_clean()  # the name was taken while the password was being hashed, and this says so
            if form.is_valid():
                raise
            return self.form_invalid(form)


class ChangeEmail(EmailView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> Any:
        """The present address hears at once, while its owner can still stop the change."""
        response, asked_for = super().form_valid(form), {"to_email": form.cleaned_data["email"]}
        get_account_adapter().send_notification_mail("email_added", self.request.user, asked_for)
        return response


class ConfirmEmail(ConfirmEmailView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, key: str) -> Any:
        """It takes the account's login too, or whoever got a mistyped address's mail could confirm it and come in."""
        confirmation, had_only_a_name = EmailConfirmationHMAC.from_key(key), getattr(request.user, "name_only", False)
        if confirmation and confirmation.email_address.user != request.user:
            return render(request, "account/log_in_to_confirm.html", {"owner": confirmation.email_address.user})
        response, user = super().dispatch(request, key=key), request.user
        if had_only_a_name and isinstance(user, User) and user.verified_email():
            # Its link has just ended, and so must the logins that came by it.
            logins.end_logins(user)
            logins.stay_logged_in(request)
            messages.info(request, _("From now on you log in with a code by email, in place of your way-back link."))
        return response


class Logins(ListUserSessionsView):  # type: ignore[misc]
    form_class = forms.EndOtherLoginsForm
    success_url = reverse_lazy("settings")  # which subscribes this device to push again

    def get_context_data(self, **kwargs: Any) -> Any:
        context = super().get_context_data(**kwargs)
        return context | {"logins": [(login, device_name(login.user_agent)) for login in context["sessions"]]}


@require_POST
@login_required
def end_login(request: HttpRequest, login_id: int) -> HttpResponse:
    """One of the user's others. One that has already ended is no error."""
    if refusal := logins.refusal_if_limited(request):
        return refusal
    others = UserSession.objects.filter(user=request.user).exclude(session_key=request.session.session_key)
    for login in others.filter(pk=login_id):
        get_adapter().end_sessions([login])
        messages.success(request, _("Logged out: %(device)s.") % {"device": device_name(login.user_agent)})
    return redirect("usersessions_list")


def set_language(request: HttpRequest) -> HttpResponse:
    """Django's own view sets a cookie. For a player the choice also goes to their other devices and their mail."""
    language = request.POST.get("language", "")
    if request.user.is_authenticated and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=request.user.pk).update(language=language)
    response = i18n.set_language(request)
    if request.user.is_authenticated:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
    return response
