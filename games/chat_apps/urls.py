from django.urls import path

from games.chat_apps import views

urlpatterns = [
    path("groups/<int:group_id>/bulletin/", views.bulletin, name="bulletin"),
    path("groups/<int:group_id>/chats/", views.chats, name="group_chats"),
    path("settings/telegram/", views.link, name="link_telegram"),
    path("settings/telegram/unlink/", views.unlink, name="unlink_telegram"),
    path("from-telegram/<str:secret>/", views.log_in, name="telegram_login"),
]
