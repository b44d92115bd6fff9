from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ChatAppsConfig(AppConfig):
    name = "games.chat_apps"
    verbose_name = _("Chat apps")
