from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        post_migrate.connect(_make_moderators, sender=self)


MODERATORS_MAY = ["moderate", "view_game", "view_message", "view_report", "view_auditentry", "view_user"]


def _make_moderators(app_config: AppConfig, using: str, **details: Any) -> None:
    """No migration can, since Django makes permissions only after the last one. A site's own changes are kept."""
    from django.contrib.auth.models import Group, Permission

    permissions = Permission.objects.using(using).filter(codename__in=MODERATORS_MAY)
    if Group._meta.db_table in connections[using].introspection.table_names() and len(permissions) == len(
        MODERATORS_MAY
    ):
        group, made = Group.objects.using(using).get_or_create(name="Moderators")
        if made:
            group.permissions.set(permissions)
