"""The one-time link that makes a site's first superuser."""

import secrets
from datetime import timedelta
from typing import Any

from allauth.account.utils import perform_login
from django import forms
from django.contrib.auth import password_validation
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from games.accounts import names
from games.accounts.models import MAX_USERNAME_LENGTH, User, digest_of
from games.site.models import FirstStartLink

LASTS = timedelta(hours=1)


def new_secret() -> str | None:
    """None once the site has a superuser."""
    FirstStartLink.objects.filter(created_at__lte=timezone.now() - LASTS).delete()
    if User.superusers().exists():
        return None
    secret = secrets.token_urlsafe(32)
    FirstStartLink.objects.create(digest=digest_of(secret), created_at=timezone.now())
    return secret


def works(secret: str) -> bool:
    return _links(secret).exists() and not User.superusers().exists()


@transaction.atomic
def spend(secret: str, user: User) -> bool:
    """Stores the user, who may be new, as a superuser. False if the link no longer works."""
    list(FirstStartLink.objects.select_for_update().order_by("pk"))  # so that two links cannot make one each
    if not works(secret):
        return False
    FirstStartLink.objects.all().delete()
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"] if user.pk else None)
    return True


def _links(secret: str) -> QuerySet[FirstStartLink]:
    return FirstStartLink.objects.filter(digest=digest_of(secret), created_at__gt=timezone.now() - LASTS)


class FirstAdminForm(forms.Form):
    """Its name may look like the staff's, since it is."""

    name = forms.CharField(label=_("Your name"), max_length=MAX_USERNAME_LENGTH, validators=[names.validate_characters])
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label=_("Password (again)"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError(_("The two passwords differ."))

    def clean_name(self) -> str:
        name = names.tidy(self.cleaned_data["name"])
        if names.is_reserved(name) or User.named(name):
            raise forms.ValidationError(
                _("That name is taken. If it is yours, log in first, and open this link again.")
            )
        return name

    def user(self) -> User:
        user = User(username=self.cleaned_data["name"])
        user.set_password(self.cleaned_data["password"])
        return user


@never_cache
def make_first_admin(request: HttpRequest, secret: str) -> Any:
    """Only a POST spends the link, since terminals and chat apps open links to show them."""
    me = request.user if isinstance(request.user, User) and request.user.has_usable_password() else None
    form = FirstAdminForm(request.POST if "name" in request.POST else None)
    if not works(secret):
        return render(request, "site/dead_link.html", status=404)
    settings_page = reverse("admin:site_thissite_changelist")
    if me and "me" in request.POST and spend(secret, me):
        return redirect(settings_page)
    if form.is_valid() and spend(secret, user := form.user()):
        return perform_login(request, user, redirect_url=settings_page)
    return render(request, "site/first_start.html", {"form": form, "me": me})
