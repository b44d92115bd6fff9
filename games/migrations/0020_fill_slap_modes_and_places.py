import json
from typing import Any

from django.db import migrations

BATCH = 500


def fill_slap_modes(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("games", "Game").objects
    games.filter(slap_ahead=True).update(slap_mode="ahead")
    games.filter(reflex_slap=True).update(slap_mode="reflex")


def fill_places(apps: Any, schema_editor: Any) -> None:
    """The first release stored none. Its results rank a resignation level with being away, and so do these."""
    games, seats = (apps.get_model("games", name).objects for name in ("Game", "Player"))
    unranked = games.filter(ended_at__isnull=False, started_at__isnull=False, players__seat=0, players__place=None)
    ids = list(unranked.values_list("pk", flat=True))
    for first in range(0, len(ids), BATCH):
        batch = games.filter(pk__in=ids[first : first + BATCH]).prefetch_related("players")
        seats.bulk_update([player for game in batch for player in _ranked(game)], ["place"], BATCH)


def _ranked(game: Any) -> list[Any]:
    players = list(game.players.all())
    try:
        position = json.loads(game.snapshot)["position"]
        standings = [_standing(player, position, game.winner) for player in players]
    except (ValueError, LookupError, TypeError):  # its results are then all that is known of it
        known = dict(game.results.values_list("user", "place"))
        places = [known.get(player.person) for player in players]
    else:
        places = [1 + sum(other < standing for other in standings) for standing in standings]
    for player, place in zip(players, places, strict=True):
        player.place = place
    return players


def _standing(player: Any, position: Any, winner: int | None) -> tuple[int, int]:
    if player.away or player.seat in position["resigned"]:
        return 2, 0
    return (0, 0) if player.seat == winner else (1, len(position["hands"][player.seat]))


class Migration(migrations.Migration):
    dependencies = [("games", "0019_slap_mode")]

    operations = [migrations.RunPython(fill_slap_modes), migrations.RunPython(fill_places)]
