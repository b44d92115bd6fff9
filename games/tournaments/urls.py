from django.urls import path
from django.views.decorators.http import require_POST

from games.tournaments import views

urlpatterns = [
    path("game-night/", views.game_night, name="game_night"),
    path("night/<slug:invite>/", views.night, name="night"),
    path("night/<slug:invite>/ask/", require_POST(views.night), {"asks": True}),
    path("tournaments/<int:tournament_id>/", views.tournament, name="tournament"),
    path("tournaments/<int:tournament_id>/join/", views.join, name="join_tournament"),
    path("tournaments/<int:tournament_id>/leave/", views.leave, name="leave_tournament"),
    path("tournaments/<int:tournament_id>/plan/", views.plan, name="tournament_plan"),
    *(
        path(f"tournaments/<int:tournament_id>/{button}/", views.press, {"button": button}, name=f"{button}_tournament")
        for button in views.ORGANISERS_BUTTONS
    ),
]
