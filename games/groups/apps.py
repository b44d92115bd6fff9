from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GroupsConfig(AppConfig):
    name = "games.groups"
    verbose_name = _("Groups of players")

    def ready(self) -> None:
        from games.groups import reads
        from games.reads import export

        export.more_parts["groups"] = reads.data_of
