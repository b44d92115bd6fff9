from typing import Any

from django.db import migrations

from games.accounts.names import look_key


def fill(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    filled = [users.model(pk=pk, look_key=look_key(name)) for pk, name in users.values_list("pk", "username")]
    users.bulk_update(filled, ["look_key"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_names_and_kept_mutes")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
