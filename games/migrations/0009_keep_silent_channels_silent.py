from typing import Any

from django.db import migrations

BATCH = 500
OLD_KINDS = ("turn", "hurry", "reflex", "timeout", "invited", "over", "full", "cancelled")
NEW_KINDS = ("reminder", "moved", "dealt", "season")


def keep_silent_channels_silent(apps: Any, schema_editor: Any) -> None:
    """Whoever has switched off every kind of notice does not want the new kinds either."""
    users = apps.get_model("accounts", "User").objects.exclude(notices_off=[])
    for user in users.only("notices_off").iterator(BATCH):
        silent = [each for each in ("email", "push") if {f"{each}.{kind}" for kind in OLD_KINDS} <= {*user.notices_off}]
        if silent:
            user.notices_off += [f"{channel}.{kind}" for channel in silent for kind in NEW_KINDS]
            user.save(update_fields=["notices_off"])


class Migration(migrations.Migration):
    dependencies = [("games", "0008_groups_and_set_times")]
    operations = [migrations.RunPython(keep_silent_channels_silent, migrations.RunPython.noop)]
