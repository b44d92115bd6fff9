from typing import Any

from django.db.models import QuerySet

from games.runtime.threads import giving_way

BATCH = 500


def delete_in_batches(rows: QuerySet[Any]) -> None:
    keys = list(rows.values_list("pk", flat=True))
    for first in giving_way(range(0, len(keys), BATCH)):
        rows.filter(pk__in=keys[first : first + BATCH]).delete()
