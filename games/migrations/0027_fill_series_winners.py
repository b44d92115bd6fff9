from typing import Any

from django.db import migrations
from django.db.models import F


def fill(apps: Any, schema_editor: Any) -> None:
    apps.get_model("games", "Player").objects.filter(seat=F("game__series_winner")).update(won_series=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0026_teams")]

    operations = [migrations.RunPython(fill)]
