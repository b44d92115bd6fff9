from typing import Any

from django.db import migrations, models

BATCH = 500
KINDS = "turn hurry reflex timeout invited over full cancelled reminder moved dealt season"


def switch_silent_channels_off(apps: Any, schema_editor: Any) -> None:
    """Those on which a player has switched off every kind that their settings show. Only staff are shown reports."""
    users = apps.get_model("accounts", "User").objects.exclude(notifications_off=[])
    for user in users.only("notifications_off", "is_staff").iterator(BATCH):
        off, shown = set(user.notifications_off), KINDS.split() + ["report"] * user.is_staff
        if silent := [each for each in ("email", "push") if {f"{each}.{kind}" for kind in shown} <= off]:
            users.filter(pk=user.pk).update(channels_off=silent)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_ordinary_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="channels_off",
            field=models.JSONField(blank=True, db_default=[], default=list),
        ),
        migrations.RunPython(switch_silent_channels_off),
    ]
