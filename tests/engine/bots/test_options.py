from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from games.engine import bots, rules
from games.engine.rules import PRESETS, Move, Options
from games.engine.rules.options import SWITCHES
from games.engine.simulation import play, seed_of
from games.engine.timing import PACES
from tests.support.positions import lay_out


def game(number, level, options, players=4):
    return list(play(seed_of("options", number), [bots.LEVELS[level]] * players, options, PACES["live"]))


@pytest.mark.parametrize("level", bots.LEVELS)
def test_every_mix_is_played_to_its_end_with_no_time_out_and_no_idle_draw(level):
    dice = Random(level)
    for number in range(12):
        options = Options(**{name: dice.random() < 0.5 for name in SWITCHES})
        steps = game(number, level, options, dice.choice([2, 3, 6]))
        assert steps[-1].position.winner is not None
        assert not {step.move.do for step in steps} & {"timeout", "pass"}
        for last, step in pairwise(steps):
            if step.move.do == "draw" and not last.position.owed:
                assert "play" not in [move.do for move in rules.legal_moves(last.position, step.move.seat)]


@pytest.mark.parametrize("level", bots.LEVELS)
def test_they_bluff_and_challenge_now_and_then(level):
    seen = Counter()
    for number in range(60):
        for last, step in pairwise(game(number, level, PRESETS["classic"])):
            if (draw4 := last.position.draw4) and step.move.do in ("draw", "challenge"):
                seen.update(["draw4", step.move.do, *["bluff"] * draw4.is_bluff])
    assert 0.03 < seen["bluff"] / seen["draw4"] < 0.4
    assert 0.05 < seen["challenge"] / seen["draw4"] < 0.5


@pytest.mark.parametrize(
    ("options", "hand", "lacked"),
    [
        ({}, "green-1 green-2", {"red": 0, "black": 0}),
        ({"free_draw": True}, "green-1 green-2", {}),
        ({"number_finish": True}, "green-1 green-2", {"red": 0, "black": 0}),
        ({"number_finish": True}, "red-skip", {}),
    ],
)
def test_a_draw_proves_a_missing_colour_only_where_it_must(options, hand, lacked):
    position = replace(lay_out(hand, "blue-1 blue-2"), options=Options(**options), draw_pile=("green-3",))
    _, events = rules.apply(position, Move("draw", 0))
    assert bots.remembered({1: bots.BLANK}, position, events)[1].about(0).lacked == lacked


def test_a_sensible_order_keeps_a_number_for_last_where_it_must():
    position = replace(lay_out("red-1 red-2 red-skip wild", "blue-1"), options=Options(number_finish=True))
    order = bots.sensible_order(rules.every_play(position, 0), rules.see(position, 0))
    assert [way.card for way in order] == ["red-skip", "red-1", "wild", "red-2"]
