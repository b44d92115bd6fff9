from typing import Any

from django.apps import AppConfig
from django.apps.registry import Apps
from django.apps.registry import apps as installed_apps
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

MODERATORS_MAY = ["moderate", "view_game", "view_message", "view_report", "view_auditentry", "view_user"]


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        import games.moderation.admin  # noqa: F401 (Django looks only for `games.admin`)

        post_migrate.connect(_make_moderators, sender=self)


def _make_moderators(using: str, apps: Apps = installed_apps, **details: Any) -> None:
    """No migration can, since Django makes permissions only after the last one. A site's own changes are kept."""
    from games.models.moderation import MODERATORS

    try:
        apps.get_model("games", "Report")
    except LookupError:
        return  # only some other app was migrated
    group, made = apps.get_model("auth", "Group").objects.using(using).get_or_create(name=MODERATORS)
    if made:
        permissions = apps.get_model("auth", "Permission").objects.using(using)
        group.permissions.set(permissions.filter(codename__in=MODERATORS_MAY))
