"""Django's admin, made for moderating. Admins play too, so no page here shows a hand, the draw pile or a seed."""

from allauth.usersessions.models import UserSession
from django.contrib import admin

from games.admin import audit, games, messages, players, reports

__all__ = ["audit", "games", "messages", "players", "reports"]

# A session's key would let an admin open that player's hand.
admin.site.unregister(UserSession)
