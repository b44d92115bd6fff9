from collections import Counter
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest

from games import bots, rules
from games.timing import PACES, Clock, Limits
from tests.support.players import cards
from tests.support.positions import lay_out

START = datetime(2030, 1, 1, tzinfo=UTC)


def bot_game(seed, level, limits):
    """Each move of four bots, with the clock that it was made under and its time."""
    position, clock = rules.deal(4, rules.Options(), seed, 0), Clock.at_the_deal(limits, START)
    now = START
    while position.winner is None:
        plans = [bots.plan(rules.see(position, seat), clock, level, seed) for seat in range(4)]
        plan = min(filter(None, plans), key=lambda plan: plan.at, default=None)
        if plan is None or plan.at >= clock.ends_at:
            assert clock.phase == "cut", "a bot let its time run out"
            now, clock = clock.ends_at, clock.start_turn(limits, clock.ends_at)
            continue
        now = max(now, plan.at)
        yield plan.move, clock, now
        before, (position, _) = position, rules.apply(position, plan.move)
        clock = clock.after(plan.move, before, position, limits, now)


def seeds(count):
    return [sha256(bytes([number])).hexdigest() for number in range(count)]


@pytest.mark.parametrize("level", bots.LEVELS)
@pytest.mark.parametrize("limits", [PACES["days"], Limits(2, 1, 0, 2)])
def test_bots_finish_games_in_human_time_with_every_house_rule(level, limits):
    used = Counter()
    for seed in seeds(25):
        for move, clock, now in bot_game(seed, level, limits):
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
    plans = [bots.plan(rules.see(position, 2), clock, "normal", seed) for seed in seeds(100)]
    assert 40 < sum(plan is not None for plan in plans) < 80
    assert plans == [bots.plan(rules.see(position, 2), later, "normal", seed) for seed in seeds(100)]


@pytest.mark.django_db
def test_a_bot_at_a_table_slaps_and_then_plays(table, clock, ana):
    table("red-9 green-1 green-2", "red-1 green-3 green-4", people=1)
    ana.play("red-9")
    clock.run(3)
    assert cards(ana.move("slap")) == [3, 3]
    clock.run(3)
    assert (ana.view()["top"], cards(ana.view())) == ("red-1", [3, 2])


@pytest.mark.django_db
def test_chat_does_not_put_a_bot_off(table, clock, ana):
    table("green-1 green-2", "red-1 green-3 green-4", people=1, turn=1)
    for _ in range(6):
        ana.post("chat", text="wait")
        clock.run(0.25)
    assert ana.view()["top"] == "red-1"
