from django.urls import path

from games.tables import views

urlpatterns = [
    path("rules/", views.rules_page, name="rules"),
    path("cards.svg", views.cards, name="cards"),
    path("games/<int:game_id>/chat/<int:before>/", views.older_chat),
    path("games/<int:game_id>/playback/<int:after>/", views.playback),
    path("games/<int:game_id>/pause/", views.press, {"button": "pause"}, name="pause"),
    path("games/<int:game_id>/resume/", views.press, {"button": "resume"}, name="resume"),
    path("games/<int:game_id>/more-time/", views.press, {"button": "more_time"}, name="more_time"),
]
