from typing import Any

from django.db import migrations
from django.db.models import F, Q


def strike_annulled_scores(apps: Any, schema_editor: Any) -> None:
    """Annulling a game used to leave its score in its series."""
    games, seats = (apps.get_model("games", name).objects for name in ("Game", "Player"))
    for game in list(games.filter(annulled=True).exclude(series=None).order_by("pk")):
        winner, first = seats.get(game=game, seat=game.winner), game.series_id or game.pk
        in_the_series = Q(game=first) | Q(game__series_id=first)
        theirs = seats.filter(in_the_series, Q(person=winner.person) if winner.person else Q(name=winner.name))
        before = theirs.filter(game__lt=game.pk).order_by("game").last()
        gain, [goal] = winner.score - (before.score if before else 0), game.series.values()
        later = theirs.filter(game__gte=game.pk)
        for seat in later.filter(game__series_winner=F("seat"), score__gte=goal, score__lt=goal + gain):
            games.filter(pk=seat.game_id).update(series_winner=None)
        later.update(score=F("score") - gain)


class Migration(migrations.Migration):
    dependencies = [("games", "0016_fill_namers_and_notes")]

    operations = [migrations.RunPython(strike_annulled_scores)]
