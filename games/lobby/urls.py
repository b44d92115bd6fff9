from django.urls import path

from games.lobby.views import home, teams, waiting_room

urlpatterns = [
    path("", home.home, name="home"),
    path("join/<slug:invite>/", home.invitation, name="invitation"),
    path("games/new/", home.new, name="new"),
    path("games/next/", home.next_game, name="next_game"),
    path("games/against-bots/", home.against_bots, name="against_bots"),
    path("games/with-friends/", home.with_friends, name="with_friends"),
    path("games/lesson/", home.lesson, name="lesson"),
    path("games/play-now/", home.play_now, name="play_now"),
    path("games/<int:game_id>/", waiting_room.game, name="game"),
    path("games/<int:game_id>/join/", waiting_room.join, name="join"),
    path("games/<int:game_id>/settings/", waiting_room.change_settings, name="table_settings"),
    path("games/<int:game_id>/calendar.ics", waiting_room.calendar, name="calendar"),
    path("games/<int:game_id>/leave/", waiting_room.leave, name="leave"),
    path("games/<int:game_id>/bots/", waiting_room.add_bot, name="add_bot"),
    path("games/<int:game_id>/remove/", waiting_room.remove, name="remove"),
    path("games/<int:game_id>/seat/", teams.move_to_seat, name="move_to_seat"),
    path("games/<int:game_id>/draw-seats/", teams.draw_seats, name="draw_seats"),
    path("games/<int:game_id>/fill-teams/", teams.fill_teams, name="fill_teams"),
    path("games/<int:game_id>/start/", waiting_room.start, name="start"),
    path("games/<int:game_id>/start-with-bots/", waiting_room.start_with_bots, name="start_with_bots"),
    path("games/<int:game_id>/leave-for-bots/", home.leave_for_bots, name="leave_for_bots"),
    path("games/<int:game_id>/cancel/", waiting_room.cancel, name="cancel"),
    path("games/<int:game_id>/rematch/", waiting_room.rematch, name="rematch"),
    path("games/<int:game_id>/invite/", waiting_room.invite, name="invite"),
    path("games/<int:game_id>/decline/", waiting_room.decline, name="decline"),
]
