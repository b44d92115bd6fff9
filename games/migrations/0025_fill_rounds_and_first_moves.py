from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery

CHOICES = ("play", "draw", "pass", "challenge", "cut")


def fill_rounds(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("games", "Game").objects.filter(group__isnull=False, started_at__isnull=False)
    tables = apps.get_model("groups", "RoundTable").objects
    games.update(round_number=Subquery(tables.filter(game=OuterRef("pk")).values("round__number")))
    # A series' latest game may not have joined its round yet.
    first = tables.filter(game=OuterRef("series_id"))
    games.filter(round_number=None, series_id__isnull=False).update(
        round_number=Subquery(first.values("round__number"))
    )


def fill_first_moves(apps: Any, schema_editor: Any) -> None:
    moves, seats = (apps.get_model("games", name).objects for name in ("LoggedMove", "Player"))
    theirs = moves.filter(game=OuterRef("game"), seat=OuterRef("seat"), own=True, body__do__in=CHOICES)
    seats.filter(Exists(theirs)).update(moved_before=True)
    earlier = seats.filter(user=OuterRef("user"), moved_before=True, game__next_game_id=OuterRef("game"))
    while seats.filter(Exists(earlier), game__series_id__isnull=False, moved_before=False).update(moved_before=True):
        pass


def fill_seen_versions(apps: Any, schema_editor: Any) -> None:
    """So that the upgrade makes no old pause into news."""
    game = apps.get_model("games", "Game").objects.filter(pk=OuterRef("game"))
    apps.get_model("games", "Player").objects.update(seen_version=Subquery(game.values("version")))


class Migration(migrations.Migration):
    dependencies = [("games", "0024_head_starts_and_rounds"), ("groups", "0006_number_events")]

    operations = [migrations.RunPython(fill) for fill in (fill_rounds, fill_first_moves, fill_seen_versions)]
