"""allauth's forms, as the site changes them."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.usersessions.forms import ManageUserSessionsForm
from django import forms
from django.contrib.auth import forms as auth
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.accounts import logins
from games.accounts.logins import end_other_access
from games.accounts.models import MAX_USERNAME_LENGTH, User


class LoginForm(allauth.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Name or email")
        self.fields["login"].widget.attrs.pop("maxlength", None)


class SignupForm(allauth.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["maxlength"] = MAX_USERNAME_LENGTH  # allauth would state the column's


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
            logins.outgrow_links(user)
        end_other_access(user)
        get_adapter().send_notification_mail("account/email/password_changed", user)
        return user
