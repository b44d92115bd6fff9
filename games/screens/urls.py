from django.urls import path

from games.screens import views

urlpatterns = [
    path("", views.tv, name="tv"),
    path("pair/", views.pair, name="pair_tv"),
    path("pairings/<int:pairing_id>/end/", views.unpair, name="unpair_tv"),
    path("shows/<int:game_id>/", views.on_tv, name="on_tv"),
]
