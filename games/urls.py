"""Every feature's pages, calls and sockets."""

from typing import Any

from django.urls import include, path

from games.chat_apps import api as chat_apps_api
from games.groups import api as groups_api
from games.history import api as history_api
from games.lobby import api
from games.moderation import reports
from games.profiles import api as profiles_api
from games.screens import api as screens_api
from games.screens.consumers import ScreenSocket
from games.site import api as site_api
from games.site.checkup import CheckupSocket
from games.solo import api as solo_api
from games.tables import api as tables_api
from games.tables.consumers import TableSocket
from games.tables.page_sockets import MySocket, PageSocket
from games.tournaments import api as tournaments_api
from games.web.api import api_patterns
from games.web.sockets import UserSocket

routers = [
    each.router
    for each in (
        api,
        tables_api,
        history_api,
        profiles_api,
        reports,
        groups_api,
        tournaments_api,
        screens_api,
        chat_apps_api,
        solo_api,
        site_api,
    )
]

urlpatterns = [
    path("api/", include(api_patterns(*routers))),
    path("", include("games.lobby.urls")),
    path("", include("games.tables.urls")),
    path("", include("games.history.urls")),
    path("", include("games.profiles.urls")),
    path("", include("games.notifications.email")),
    path("", include("games.notifications.push")),
    path("", include("games.moderation.reports")),
    path("groups/", include("games.groups.urls")),
    path("", include("games.tournaments.urls")),
    path("tv/", include("games.screens.urls")),
    path("", include("games.chat_apps.urls")),
    path("", include("games.solo.urls")),
    path("", include("games.site.urls")),
    path("", include("games.accounts.urls")),
]

socket_path: Any = path  # typed for views, though Channels routes consumers with it too
socket_patterns = [
    socket_path("ws/games/<int:game_id>/", TableSocket.as_asgi()),
    socket_path("ws/games/<int:game_id>/page/", PageSocket.as_asgi()),
    socket_path("ws/me/", MySocket.as_asgi()),
    socket_path("ws/tv/", ScreenSocket.as_asgi()),
    socket_path("ws/checkup/", CheckupSocket.as_asgi()),
    # Anything else is refused, where Channels would raise.
    socket_path("<path:rest>", UserSocket.as_asgi()),
    socket_path("", UserSocket.as_asgi()),
]
