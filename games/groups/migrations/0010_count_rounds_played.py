from typing import Any

from django.db import migrations
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce


def count_rounds(apps: Any, schema_editor: Any) -> None:
    Round, Season = (apps.get_model("groups", name) for name in ("Round", "Season"))
    since_it_began = Round.objects.filter(group=OuterRef("group"), ended_at__gt=OuterRef("started_at"))
    for has_ended, rounds in (
        (False, since_it_began),
        (True, since_it_began.filter(ended_at__lte=OuterRef("ended_at"))),
    ):
        counted = Subquery(rounds.values("group").annotate(count=Count("pk")).values("count"))
        Season.objects.exclude(ended_at__isnull=has_ended).update(rounds_played=Coalesce(counted, 0))


class Migration(migrations.Migration):
    dependencies = [("groups", "0009_season_shapes")]

    operations = [migrations.RunPython(count_rounds)]
