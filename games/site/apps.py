from django.apps import AppConfig
from django.db.models.signals import pre_migrate
from django.utils.translation import gettext_lazy as _


class SiteConfig(AppConfig):
    name = "games.site"
    verbose_name = _("Settings")

    def ready(self) -> None:
        from games.site.backups import local

        pre_migrate.connect(local.before_migrating, sender=self)
