"""Taking an account back: whoever else had got in, by a login, a token or a device, is put out."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.models import EmailAddress
from allauth.usersessions.forms import ManageUserSessionsForm
from django import forms
from django.contrib.auth import forms as auth
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from unosite.accounts import way_back
from unosite.accounts.models import User
from unosite.accounts.sockets import recheck_sockets


def end_tokens(user: User) -> None:
    user.tokens.all().delete()
    recheck_sockets(user.pk)


def drop_pending_address(user: User) -> None:
    """An intruder may have added it, and its confirmation link would replace the owner's."""
    if user.verified_email():
        EmailAddress.objects.filter(user=user, verified=False).delete()


def end_all_access(user: User) -> None:
    """After a new password, which has ended the logins by itself."""
    drop_pending_address(user)
    user.subscriptions.all().delete()
    end_tokens(user)


def _offer_to_end_tokens(form: forms.Form, user: User) -> None:
    if user.tokens.exists():
        form.fields["end_tokens"] = forms.BooleanField(
            label=_("Also end my API tokens"),
            help_text=_("Otherwise a program that has one can still play as you, and see your hands."),
            required=False,
        )


class ChangePasswordForm(allauth.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_to_end_tokens(self, self.user)

    def save(self) -> None:
        super().save()
        drop_pending_address(self.user)
        if self.cleaned_data.get("end_tokens"):
            end_tokens(self.user)


class EndOtherLoginsForm(ManageUserSessionsForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_to_end_tokens(self, self.request.user)

    def save(self, request: HttpRequest) -> None:
        super().save(request)
        if self.cleaned_data.get("end_tokens"):
            end_tokens(self.request.user)


class AskForResetForm(allauth.ResetPasswordForm):  # type: ignore[misc]
    users: list[User]

    def clean_email(self) -> str:
        """An account that has a confirmed address is reset through no other."""
        email: str = super().clean_email()
        self.users = [user for user in self.users if (user.verified_email() or email).lower() == email.lower()]
        return email

    def save(self, request: HttpRequest, **options: Any) -> str:
        """Of several accounts that gave one address and never confirmed it, its owner must first confirm her own."""
        email: str = self.cleaned_data["email"]
        if len(self.users) < 2:
            return str(super().save(request, **options))
        for user in self.users:
            EmailAddress.objects.add_email(request, user, email).send_confirmation(request)
        return email


class ResetPasswordForm(allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    def save(self) -> None:
        super().save()
        end_all_access(self.user)


class SuperuserPasswordForm(auth.AdminPasswordChangeForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> Any:
        user = super().save(commit)
        if user.has_usable_password():
            way_back.outgrow(user)
        end_all_access(user)
        return user
