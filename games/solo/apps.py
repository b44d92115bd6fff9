from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.translation import gettext_lazy as _


class SoloConfig(AppConfig):
    name = "games.solo"
    verbose_name = _("Playing alone")

    def ready(self) -> None:
        from games.solo.services import attempts

        user_logged_in.connect(attempts.adopt)
