from collections import Counter
from datetime import timedelta
from hashlib import sha256

import pytest

from games.engine import bots, rules
from games.engine.simulation import START, play
from games.engine.timing import PACES, Clock, Limits
from tests.support.positions import lay_out


def seeds(count):
    return [sha256(bytes([number])).hexdigest() for number in range(count)]


@pytest.mark.parametrize("level", bots.LEVELS)
@pytest.mark.parametrize("limits", [PACES["days"], Limits(2, 1, 0, 2)])
def test_bots_finish_games_in_human_time_with_every_house_rule(level, limits):
    used = Counter()
    for seed in seeds(25):
        for move, now, clock, *_ in play(seed, [bots.LEVELS[level]] * 4, rules.Options(), limits):
            assert clock.holds(move, move.seat, now) is None
            if move.do in ("play", "draw", "slap"):
                assert timedelta(seconds=0.3) < now - clock.started_at < timedelta(seconds=3)
            used.update([move.do, *["pair"] * (move.copies == 2), *["swap"] * (move.swap is not None)])
            used.update(["armed"] * move.uno)
    assert set(used) >= {"play", "draw", "cut", "slap", "pair", "swap", "armed", "catch"}


def test_a_bot_misses_some_cuts_and_sticks_to_its_miss():
    before = lay_out("red-1 red-2 red-3", "green-1 green-2", "red-1 green-3")
    move = rules.Move("play", 0, "red-1")
    position, _ = rules.apply(before, move)
    clock = Clock.at_the_deal(PACES["live"], START).after(move, before, position, PACES["live"], START)
    later = clock.start_turn(PACES["live"], clock.ends_at)

    def cut_times(clock):
        table = (bots.LEVELS["normal"], rules.see(position, 2), bots.BLANK, clock)
        return [plan.at for seed in seeds(100) if (plan := bots.Bot(*table, seed).next_move())]

    assert 40 < len(cut_times(clock)) < 80
    assert cut_times(clock) == cut_times(later)
