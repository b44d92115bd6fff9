from typing import Any

from django.urls import include, path

from games import api
from games.consumers.base import UserSocket
from games.consumers.me import MySocket
from games.consumers.page import PageSocket
from games.consumers.table import TableSocket
from games.groups import api as groups_api
from games.site import api as site_api
from games.site import views as site
from games.views import (
    account,
    guide,
    health,
    history,
    hosting,
    lobby,
    naming,
    preferences,
    protection,
    quick_start,
    seating,
    table,
    way_back,
)

urlpatterns = [
    path("", lobby.home, name="home"),
    path("history/", history.history, name="history"),
    path("leaderboard/", history.leaderboard, name="leaderboard"),
    path("players/<int:user_id>/", history.profile, name="profile"),
    path("players/<int:user_id>/history/", history.history, name="history_of"),
    path("settings/", preferences.preferences, name="settings"),
    path("settings/vacation/", preferences.vacation, name="vacation"),
    path("settings/name/", naming.rename, name="rename"),
    path("settings/face/", naming.choose_face, name="choose_face"),
    path("settings/way-back/new/", way_back.replace, name="new_way_back"),
    path("settings/way-back/saved/", way_back.saved, name="way_back_saved"),
    path("back/<slug:secret>/", way_back.come_back, name="way_back"),
    path("settings/tokens/", account.tokens, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("settings/data.json", account.download, name="download"),
    path("settings/close/", account.close, name="close_account"),
    path("block/<int:user_id>/", protection.block, name="block"),
    path("advisories/<int:advisory_id>/", protection.dismiss_advisory, name="dismiss_advisory"),
    path("u/<str:token>/", preferences.unsubscribe, name="unsubscribe"),
    path("rules/", guide.rules, name="rules"),
    path("privacy/", site.privacy, name="privacy"),
    path("first-start/<slug:secret>/", site.make_first_admin, name="first_start"),
    path("cards.svg", guide.cards, name="cards"),
    path("join/<slug:invite>/", seating.invitation, name="invitation"),
    path("games/new/", seating.new, name="new"),
    path("games/next/", lobby.next_game, name="next_game"),
    path("games/against-bots/", quick_start.against_bots, name="against_bots"),
    path("games/with-friends/", quick_start.with_friends, name="with_friends"),
    path("games/lesson/", quick_start.lesson, name="lesson"),
    path("games/play-now/", quick_start.play_now, name="play_now"),
    path("games/<int:game_id>/", table.game, name="game"),
    path("games/<int:game_id>/match/", history.match, name="match"),
    path("games/<int:game_id>/record.json", table.record, name="record"),
    path("games/<int:game_id>/chat/<int:before>/", table.older_chat),
    path("games/<int:game_id>/playback/<int:after>/", table.playback),
    path("games/<int:game_id>/result/", table.result),
    path("games/<int:game_id>/join/", seating.join, name="join"),
    path("games/<int:game_id>/settings/", seating.change_settings, name="table_settings"),
    path("games/<int:game_id>/calendar.ics", seating.calendar, name="calendar"),
    path("games/<int:game_id>/leave/", seating.leave, name="leave"),
    path("games/<int:game_id>/bots/", seating.add_bot, name="add_bot"),
    path("games/<int:game_id>/remove/", seating.remove, name="remove"),
    path("games/<int:game_id>/start/", seating.start, name="start"),
    path("games/<int:game_id>/start-with-bots/", quick_start.start_with_bots, name="start_with_bots"),
    path("games/<int:game_id>/leave-for-bots/", quick_start.leave_for_bots, name="leave_for_bots"),
    path("games/<int:game_id>/cancel/", seating.cancel, name="cancel"),
    path("games/<int:game_id>/rematch/", seating.rematch, name="rematch"),
    path("games/<int:game_id>/invite/", seating.invite, name="invite"),
    path("games/<int:game_id>/decline/", seating.decline, name="decline"),
    path("games/<int:game_id>/pause/", hosting.press, {"button": "pause"}, name="pause"),
    path("games/<int:game_id>/resume/", hosting.press, {"button": "resume"}, name="resume"),
    path("games/<int:game_id>/more-time/", hosting.press, {"button": "more_time"}, name="more_time"),
    path("games/<int:game_id>/report/", protection.report, name="report"),
    path("games/<int:game_id>/report/<int:number>/", protection.report, name="report_message"),
    path("groups/", include("games.groups.urls")),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", health.metrics),
    path("api/", include(api.patterns_with(groups_api.router, site_api.router))),
]

socket_path: Any = path  # typed for views, though Channels routes consumers with it too
socket_patterns = [
    socket_path("ws/games/<int:game_id>/", TableSocket.as_asgi()),
    socket_path("ws/games/<int:game_id>/page/", PageSocket.as_asgi()),
    socket_path("ws/me/", MySocket.as_asgi()),
    # Anything else is refused, where Channels would raise.
    socket_path("<path:rest>", UserSocket.as_asgi()),
    socket_path("", UserSocket.as_asgi()),
]
