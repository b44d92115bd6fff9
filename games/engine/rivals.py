"""The ladder: the site's animals as opponents, each with habits of its own. `docs/solo.md` has their measured order."""

from collections.abc import Callable
from typing import NamedTuple

from games.engine import bots
from games.engine.bots import LEVELS, Memory, Personality, Reflexes, counting, heuristic
from games.engine.odds import advice
from games.engine.rules import Move, Sight
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF

Weigh = Callable[[list[Move], Sight, Memory], list[float]]

A_HABIT = 100  # it outweighs any reason, but not a move that wins


class Rival(NamedTuple):
    name: str  # one of `bots.NAMES`
    level: bots.Level  # the nearest, which is what the API shows
    personality: Personality


def _fond_of(is_liked: Callable[[Move, Sight], bool], weigh: Weigh = heuristic.weigh) -> Weigh:
    def with_the_habit(moves: list[Move], sight: Sight, memory: Memory) -> list[float]:
        weights = zip(moves, weigh(moves, sight, memory), strict=True)
        return [weight + A_HABIT * (move.lands_a_card and is_liked(move, sight)) for move, weight in weights]

    return with_the_habit


_anyhow = LEVELS["easy"].weigh
_swaps = _fond_of(lambda move, sight: move.swap is not None, _anyhow)
_spends_black = _fond_of(lambda move, sight: move.card in BLACK)
_changes_color = _fond_of(lambda move, sight: COLOR_OF[move.card] not in (sight.color, None))
_hoards_draws = _fond_of(lambda move, sight: RANK_OF[move.card] not in ("draw2", "wild-draw4"))
_plays_nines = _fond_of(lambda move, sight: RANK_OF[move.card] == "9")

_QUICK, _USUAL, _SLOW = (0.7, 1.2), (0.7, 1.4), (1.1, 1.45)

# From the weakest.
RIVALS = {
    "capivara": Rival("Capivara", "easy", Personality(Reflexes(_SLOW, (1.4, 2.6), 0, calls=0), _anyhow)),
    "sagui": Rival("Sagui", "easy", Personality(Reflexes(_USUAL, (0.8, 2.0), 0.3, calls=0.4), _swaps)),
    "tucano": Rival("Tucano", "easy", Personality(Reflexes(_USUAL, (0.8, 2.0), 0.3, calls=0.55), _spends_black)),
    "jabuti": Rival("Jabuti", "normal", Personality(Reflexes(_SLOW, (2.0, 3.0), 0.2, calls=1), heuristic.weigh)),
    "arara": Rival("Arara", "normal", Personality(Reflexes(_USUAL, (0.7, 1.7), 0.5, calls=0.8), _changes_color)),
    "tatu": Rival("Tatu", "normal", Personality(Reflexes(_USUAL, (0.45, 1.25), 0.6, calls=1), _hoards_draws)),
    "quati": Rival("Quati", "normal", Personality(Reflexes(_QUICK, (0.45, 1.1), 1, calls=1), heuristic.weigh)),
    "boto": Rival("Boto", "hard", Personality(Reflexes(_QUICK, (0.3, 0.6), 0.7, calls=1), _plays_nines)),
    "jacare": Rival("Jacaré", "hard", Personality(Reflexes(_QUICK, (0.35, 0.8), 0.85, 0.95), counting.weigh, True)),
    "onca": Rival("Onça", "hard", Personality(Reflexes(_QUICK, (0.3, 0.6), 1, calls=1), advice.weigh, True)),
}
