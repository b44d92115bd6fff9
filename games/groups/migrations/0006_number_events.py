from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce


def number_events(apps: Any, schema_editor: Any) -> None:
    """Calendars already hold the next round under its own number."""
    last = apps.get_model("groups", "Round").objects.filter(group=OuterRef("pk")).order_by("-number").values("number")
    apps.get_model("groups", "Group").objects.update(event_number=Coalesce(Subquery(last[:1]), 0) + 1)


class Migration(migrations.Migration):
    dependencies = [("groups", "0005_events_and_time_zones")]

    operations = [migrations.RunPython(number_events)]
