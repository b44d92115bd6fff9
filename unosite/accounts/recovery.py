"""Taking an account back: whoever else had got in, by a login, a token or a device, is put out."""

from datetime import timedelta
from typing import Any, cast

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.usersessions.forms import ManageUserSessionsForm
from allauth.usersessions.models import UserSession
from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from unosite.accounts import way_back
from unosite.accounts.models import User
from unosite.accounts.sockets import recheck_sockets


def end_tokens(user: User) -> None:
    user.tokens.all().delete()
    recheck_sockets(user.pk)


def end_other_access(user: User, *, keep_tokens: bool = False) -> None:
    """All that would outlast the end of the logins. An intruder may have added the address that awaits confirming."""
    if user.verified_email():
        EmailAddress.objects.filter(user=user, verified=False).delete()
    user.subscriptions.all().delete()
    if not keep_tokens:
        end_tokens(user)


@transaction.atomic
def end_logins(user: User) -> None:
    now, last = timezone.now(), user.locked().logins_ended_at
    # The logins' hash holds it, so it must differ from the last even if the system's clock was put back.
    user.logins_ended_at = max(now, last + timedelta(milliseconds=1)) if last else now
    user.save(update_fields=["logins_ended_at"])
    recheck_sockets(user.pk)


def stay_logged_in(request: HttpRequest) -> None:
    """After `end_logins` for this request's user."""
    update_session_auth_hash(request, cast(User, request.user))
    UserSession.objects.create_from_request(request)  # the line above gave this login a new key


@transaction.atomic
def start_afresh(user: User) -> str:
    """Ends every login and link of an account that has only a name. Returns the secret of its new link."""
    end_logins(user)
    user.email = ""
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).delete()
    end_other_access(user)
    user.ways_back.all().delete()
    return way_back.issue(user)


def _offer_to_keep_tokens(form: forms.Form, user: User) -> None:
    if user.tokens.exists():
        form.fields["keep_tokens"] = forms.BooleanField(
            label=_("Keep my API tokens"),
            help_text=_("Otherwise they end too, since a program that has one can play as you and see your hands."),
            required=False,
        )


class _EndsOtherAccess(allauth.UserForm):  # type: ignore[misc]
    """For a form that gives a new password, which ends the other logins by itself."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_to_keep_tokens(self, self.user)

    def save(self) -> None:
        super().save()
        end_other_access(self.user, keep_tokens=self.cleaned_data.get("keep_tokens", False))


class ChangePasswordForm(_EndsOtherAccess, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass


class SetPasswordForm(_EndsOtherAccess, allauth.SetPasswordForm):  # type: ignore[misc]
    pass


class EndOtherLoginsForm(ManageUserSessionsForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_to_keep_tokens(self, self.request.user)

    def save(self, request: HttpRequest) -> None:
        super().save(request)
        end_other_access(self.request.user, keep_tokens=self.cleaned_data.get("keep_tokens", False))


def _confirmed_by(email: str) -> list[User]:
    """An address that was never confirmed may be mistyped, and so a stranger's.

    It must be the very one that the mail goes to. A database that ignores case takes a dotless i for an i.
    """
    return list(User.objects.filter(is_active=True, emailaddress__email=email, emailaddress__verified=True))


class AskForResetForm(allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email().lower()
        self.users = _confirmed_by(email)
        return email


class AskForCodeForm(allauth.RequestLoginCodeForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email().lower()
        self._user = next(iter(_confirmed_by(email)), None)
        return email


class ResetPasswordForm(allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    def save(self) -> None:
        super().save()
        end_other_access(self.user)


class SuperuserPasswordForm(auth.AdminPasswordChangeForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> Any:
        user = super().save(commit)
        if user.has_usable_password():
            way_back.outgrow(user)
        end_other_access(user)
        get_adapter().send_notification_mail("account/email/password_changed", user)
        return user
