from collections import Counter
from typing import Any

from django.db import migrations

BATCH = 500


def name_users_in_notes(apps: Any, schema_editor: Any) -> None:
    games, users = apps.get_model("games", "Game").objects, apps.get_model("accounts", "User").objects
    ids = dict(users.values_list("username", "pk"))
    for game in games.exclude(notes=[]).only("notes").iterator(BATCH):
        for note in game.notes:
            note["users"] = {key: ids.get(note[key]) for key in ("name", "other")}
        game.save(update_fields=["notes"])
        game.involved.add(*{pk for note in game.notes for pk in note["users"].values() if pk})


def count_slaps_exactly(apps: Any, schema_editor: Any) -> None:
    """They were counted in steps of 10 ms, which gives no true median. The results have each one's time."""
    results = apps.get_model("games", "Result").objects.exclude(outcome="none")
    for standing in apps.get_model("games", "Standing").objects.exclude(slaps={}).iterator(BATCH):
        games = results.filter(user=standing.user_id, pace=standing.pace).values_list("slaps", flat=True)
        standing.slaps = dict(Counter(str(ms) for slaps in games for ms in slaps))
        standing.save(update_fields=["slaps"])


def find_hosts(apps: Any, schema_editor: Any) -> None:
    """For the running games whose host has closed their account."""
    for game in apps.get_model("games", "Game").objects.filter(host=None, status__in=["playing", "paused"]):
        heirs = game.players.filter(user__isnull=False).order_by("away", "seat")
        game.host_id = heirs.values_list("user", flat=True).first()
        game.save(update_fields=["host"])


class Migration(migrations.Migration):
    dependencies = [("games", "0002_results_notes_and_receipts")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (name_users_in_notes, count_slaps_exactly, find_hosts)
    ]
