from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import F

OLD_PULSE = timedelta(seconds=10)


def date_the_last_pulse(apps: Any, schema_editor: Any) -> None:
    """The first release did not say when its next pulse was due, so a stop of under two minutes would be no outage."""
    pulses = apps.get_model("games", "Pulse").objects
    pulses.filter(kind="web", good_until=None).update(good_until=F("at") + OLD_PULSE)


class Migration(migrations.Migration):
    dependencies = [("games", "0013_keep_reports_silent")]
    operations = [migrations.RunPython(date_the_last_pulse, migrations.RunPython.noop)]
