from django.urls import path

from games.history import views

urlpatterns = [
    path("history/", views.history, name="history"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("players/<int:user_id>/", views.profile, name="profile"),
    path("players/<int:user_id>/history/", views.history, name="history_of"),
    path("games/<int:game_id>/match/", views.match, name="match"),
    path("games/<int:game_id>/record.json", views.record, name="record"),
    path("games/<int:game_id>/result/", views.result),
]
