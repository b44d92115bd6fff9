from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def guess_who_named_each_group(apps: Any, schema_editor: Any) -> None:
    """Its first organiser, who most likely made it."""
    organisers = apps.get_model("groups", "Member").objects.filter(group=OuterRef("pk"), is_organiser=True)
    first = Subquery(organisers.order_by("pk").values("user")[:1])
    apps.get_model("groups", "Group").objects.update(named_by=first, table_named_by=first)


class Migration(migrations.Migration):
    dependencies = [("groups", "0003_typed_names")]

    operations = [migrations.RunPython(guess_who_named_each_group)]
