"""Django's admin, made for moderating. Admins play too, so no page here shows a hand, the draw pile or a seed."""

from typing import Any

from allauth.account.admin import EmailAddressAdmin
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.usersessions.models import UserSession
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group
from django.db import models
from django.http import HttpRequest

from games.moderation.admin import games, players, reports

__all__ = ["games", "players", "reports"]

# A session's key would let an admin open that player's hand.
admin.site.unregister(UserSession)


admin.site.unregister([Authenticator, EmailAddress, Group])


@admin.register(EmailAddress)
class AddressAdmin(EmailAddressAdmin):  # type: ignore[misc]
    """One's own address is changed in Settings, which asks for proof, and so not from a browser left logged in."""

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(user=request.user)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["user"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Group)
class RightsAdmin(GroupAdmin):
    """It is not listed, since it is only partly translated, and a player's page does its usual job."""

    formfield_overrides = {models.ManyToManyField: {"form_class": players.RowsField}}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
