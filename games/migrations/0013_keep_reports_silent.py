from typing import Any

from django.db import migrations

BATCH = 500
OLD_KINDS = "turn hurry reflex timeout invited over full cancelled reminder moved dealt season"


def keep_reports_silent(apps: Any, schema_editor: Any) -> None:
    """Whoever has switched off every kind of notice does not want to hear of reports either."""
    users = apps.get_model("accounts", "User").objects.exclude(notices_off=[])
    for user in users.only("notices_off").iterator(BATCH):
        off = set(user.notices_off)
        if silent := [each for each in ("email", "push") if {f"{each}.{kind}" for kind in OLD_KINDS.split()} <= off]:
            user.notices_off += [f"{channel}.report" for channel in silent]
            user.save(update_fields=["notices_off"])


class Migration(migrations.Migration):
    dependencies = [("games", "0012_chat_modes")]
    operations = [migrations.RunPython(keep_reports_silent, migrations.RunPython.noop)]
