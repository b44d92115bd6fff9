from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

BATCH = 500
OLD_KINDS, NEW_KINDS = ("turn", "hurry", "reflex", "timeout", "invited", "over"), ("full", "cancelled")


def take_chat_as_read(apps: Any, schema_editor: Any) -> None:
    version = apps.get_model("games", "Game").objects.filter(pk=OuterRef("game")).values("version")
    apps.get_model("games", "Player").objects.filter(ended=False).update(seen_chat=Subquery(version))


def keep_silent_channels_silent(apps: Any, schema_editor: Any) -> None:
    """Whoever has switched off every kind of notice does not want the new kinds either."""
    users = apps.get_model("accounts", "User").objects.exclude(notices_off=[])
    for user in users.only("notices_off").iterator(BATCH):
        for channel in ("email", "push"):
            if all(f"{channel}.{kind}" in user.notices_off for kind in OLD_KINDS):
                user.notices_off += [f"{channel}.{kind}" for kind in NEW_KINDS]
                user.save(update_fields=["notices_off"])


class Migration(migrations.Migration):
    dependencies = [("games", "0006_plans_and_slaps_ahead"), ("accounts", "0005_cancelled_tables")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (take_chat_as_read, keep_silent_channels_silent)
    ]
