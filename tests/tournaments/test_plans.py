"""The figures behind the plan, against fresh games of bots."""

import statistics
from random import Random

import pytest

from games.engine.rules import Options
from games.engine.simulation import Entrant, Match
from games.tournaments import plans

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("players", [2, 4, 6, 10])
def test_the_turns_in_a_game_and_in_the_slowest_of_several(players):
    match = Match((Entrant("normal"),) * players, "plans", Options(), equal_reflexes=False)
    turns, dice = [game.turns for game in match.play(400)], Random(0)
    assert statistics.mean(turns) == pytest.approx(plans.turns(players), rel=0.08)
    for tables in (3, 20):
        slowest = statistics.mean(max(dice.choices(turns, k=tables)) for _ in range(2000))
        assert slowest / statistics.mean(turns) == pytest.approx(plans.slowest_of(tables, players), rel=0.15)
