from typing import Any

from django.urls import path, re_path

from games.api import api
from games.api.errors import no_such_route
from games.consumers.page import PageSocket
from games.consumers.table import NoSuchSocket, TableSocket
from games.views import guide, lobby, seating, table

urlpatterns = [
    path("", lobby.home, name="home"),
    path("history/", lobby.history, name="history"),
    path("rules/", guide.rules, name="rules"),
    path("cards.svg", guide.cards, name="cards"),
    path("join/<slug:invite>/", seating.invitation, name="invitation"),
    path("games/new/", seating.new, name="new"),
    path("games/against-bots/", seating.against_bots, name="against_bots"),
    path("games/<int:game_id>/", table.game, name="game"),
    path("games/<int:game_id>/record.json", table.record, name="record"),
    path("games/<int:game_id>/join/", seating.join, name="join"),
    path("games/<int:game_id>/leave/", seating.leave, name="leave"),
    path("games/<int:game_id>/bots/", seating.add_bot, name="add_bot"),
    path("games/<int:game_id>/remove/<int:player_id>/", seating.remove, name="remove"),
    path("games/<int:game_id>/start/", seating.start, name="start"),
    path("games/<int:game_id>/cancel/", seating.cancel, name="cancel"),
    path("games/<int:game_id>/rematch/", seating.rematch, name="rematch"),
    path("api/v1/", api.urls),
    re_path("^api/", no_such_route),
]

socket_path: Any = path  # typed for views, though Channels routes consumers with it too
socket_patterns = [
    socket_path("ws/games/<int:game_id>/", TableSocket.as_asgi()),
    socket_path("ws/games/<int:game_id>/page/", PageSocket.as_asgi()),
    socket_path("<path:rest>", NoSuchSocket.as_asgi()),
    socket_path("", NoSuchSocket.as_asgi()),
]
