"""How long a game over days takes, for the form. `docs/over-days.md` has the method."""

from games.rules import MIN_PLAYERS
from games.timing import SlapMode

# By the number of players, from two up: `unosite simulate --over-days --games 1000 --seed measure --players N`.
DAYS_WITH_PLANS = (1, 1, 1, 1, 1, 1, 1, 1, 1)
DAYS_WITH_A_REFLEX_SLAP = (1, 1, 1, 1, 1, 1, 1, 1, 1)


def usual_days(players: int, slap_mode: SlapMode) -> float:
    """A slap window makes nobody wait, like a slap taken ahead."""
    return (DAYS_WITH_A_REFLEX_SLAP if slap_mode == "reflex" else DAYS_WITH_PLANS)[players - MIN_PLAYERS]
