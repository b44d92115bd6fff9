from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def goal_in_words(goal: dict[str, int]) -> str:
    if count := goal.get("wins"):
        return ngettext("Series to %(count)s win", "Series to %(count)s wins", count) % {"count": count}
    count = goal["points"]
    return ngettext("Series to %(count)s point", "Series to %(count)s points", count) % {"count": count}


def series_in_words(game: Any) -> str:
    """One game's line of the score sheet, with the winner or the leader first."""
    players = sorted(game.players.all(), key=lambda player: (player.seat != game.series_winner, -player.score))
    scores = ", ".join(f"{player.name} {player.score}" for player in players)
    values = {"series": goal_in_words(game.series), "number": game.series_number, "scores": scores}
    line = _("%(series)s, game %(number)s: %(scores)s.") % values
    for player in players:
        if player.seat == game.series_winner:
            return " ".join([line, _("%(name)s won the series!") % {"name": player.name}])
    return line
