from typing import Any

from django.db import migrations
from django.db.models import F


def guess_who_named_each_table(apps: Any, schema_editor: Any) -> None:
    """Only a host could name one."""
    apps.get_model("games", "Game").objects.exclude(name="").update(named_by=F("host"))


def keep_the_notes(apps: Any, schema_editor: Any) -> None:
    note_model = apps.get_model("games", "Note")
    for game_id, notes in apps.get_model("games", "Game").objects.values_list("pk", "notes").iterator():
        bodies = (note | {key: "" for key, user_id in note["users"].items() if user_id} for note in notes)
        note_model.objects.bulk_create(
            note_model(game_id=game_id, version=body["version"], body=body) for body in bodies
        )


def unname_champions(apps: Any, schema_editor: Any) -> None:
    """Unsent news of a season held names as text, which closing an account could not find. Its link still has them."""
    for notice in apps.get_model("games", "Notice").objects.filter(kind="season"):
        notice.letter["lines"] = []
        notice.save(update_fields=["letter"])


class Migration(migrations.Migration):
    dependencies = [("games", "0015_typed_names")]

    operations = list(map(migrations.RunPython, [guess_who_named_each_table, keep_the_notes, unname_champions]))
