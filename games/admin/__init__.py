"""Django's admin, made for moderating. Admins play too, so no page here shows a hand, the draw pile or a seed."""

from allauth.mfa.admin import AuthenticatorAdmin
from allauth.mfa.models import Authenticator
from allauth.usersessions.models import UserSession
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group
from django.db import models
from django.http import HttpRequest

from games.admin import audit, games, messages, players, reports

__all__ = ["audit", "games", "messages", "players", "reports"]

# A session's key would let an admin open that player's hand.
admin.site.unregister(UserSession)


class Unlisted:
    """A library's pages, which are only partly translated. A player's page does their job, and their addresses work."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False


admin.site.unregister([Authenticator, Group])


@admin.register(Authenticator)
class SecondFactorAdmin(Unlisted, AuthenticatorAdmin):  # type: ignore[misc]
    pass


@admin.register(Group)
class RightsAdmin(Unlisted, GroupAdmin):
    formfield_overrides = {models.ManyToManyField: {"form_class": players.RowsField}}
