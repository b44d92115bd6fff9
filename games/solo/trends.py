"""Where a player's cards have come from lately, and what they have missed."""

import math
from statistics import fmean
from typing import Any, NamedTuple

from games.accounts.models import User
from games.engine import review
from games.models import Game
from games.solo.services import reviews
from games.solo.words import CAUSES, MISSES

GAMES_IN_A_TREND = 10
FEWEST_TO_COMPARE = 3


class Trend(NamedTuple):
    label: object
    now: float  # for each game
    before: float | None


def trends_of(user: User) -> dict[str, Any]:
    """Their latest games, against as many before those."""
    finished = user.seats.filter(game__status=Game.Status.FINISHED, game__lesson=False, game__annulled=False)
    seats = dict(finished.order_by("-game").values_list("game", "seat")[: 2 * GAMES_IN_A_TREND])
    tallies = reviews.tallies_of(seats)
    counts = [_counts(tallies[game_id], seat) for game_id, seat in seats.items() if game_id in tallies]
    half = len(counts) if len(counts) < 2 * FEWEST_TO_COMPARE else math.ceil(len(counts) / 2)
    latest, earlier = counts[:half], counts[half:]
    trends = [
        Trend(label, fmean(each[key] for each in latest), fmean(each[key] for each in earlier) if earlier else None)
        for key, label in (*CAUSES.items(), *MISSES.items())
        if any(each[key] for each in counts)
    ]
    return {"trends": trends, "latest": len(latest), "earlier": len(earlier)}


def _counts(tallies: review.Tallies, seat: int) -> dict[str, Any]:
    missed = tallies["missed"][seat]
    return {**tallies["cards_taken"][seat], "cuts": len(missed["cuts"]), "catches": len(missed["catches"])}
