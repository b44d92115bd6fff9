"""A bot's memory is true, and holds nothing that its seat was not shown."""

from collections import Counter

import pytest

from games.engine import bots, rules
from games.engine.bots.memory import Clues, suit_of
from games.engine.rules import Move
from games.engine.simulation import play
from games.engine.timing import PACES
from tests.support.positions import lay_out


def memory_after(position, *moves):
    memories = {0: bots.BLANK}
    for move in moves:
        before, (position, events) = position, rules.apply(position, move)
        memories = bots.remembered(memories, before, events)
    return memories[0]


@pytest.mark.parametrize(("players", "decks"), [(2, 1), (4, 2), (10, 1)])
def test_all_that_it_believes_is_true(players, decks):
    believed = Counter()
    for number in range(4):
        personalities = [bots.LEVELS["hard"], *[bots.LEVELS["easy"]] * (players - 1)]
        for step in play(f"{number:064}", personalities, rules.Options(decks=decks), PACES["live"]):
            position, memory = step.position, step.memories[0]
            hidden = Counter(position.draw_pile)
            for seat, hand in enumerate(position.hands[1:], 1):
                clues = memory.about(seat)
                assert Counter(clues.known) <= Counter(hand)
                unknown = Counter(hand) - Counter(clues.known)
                hidden += unknown
                suits = Counter(map(suit_of, unknown.elements()))
                assert all(suits[suit] <= most + clues.holds_drawn for suit, most in clues.lacked.items())
                believed.update(known=len(clues.known), lacked=len(clues.lacked))
            assert memory.unseen(rules.see(position, 0)) == hidden
    assert believed["known"]
    assert believed["lacked"]


def test_a_draw_shows_what_a_hand_lacks_until_more_cards_come():
    position = lay_out("red-1 red-draw2 red-2", "green-1 green-2", turn=1)
    drew = Move("draw", 1)
    assert memory_after(position, drew).about(1).lacked == {"red": 0, "black": 0}
    assert memory_after(position, drew, Move("play", 0, "red-draw2"), drew).about(1).lacked == {"red": 2, "black": 2}


def test_it_follows_the_hand_that_it_gave_away():
    position = lay_out("red-0 red-1 green-0 wild", "red-2 red-3", "yellow-1 yellow-2", top="red-5")
    swap = Move("play", 0, "red-0", swap=1)
    assert memory_after(position, swap).clues == {1: Clues(("red-1", "green-0", "wild"))}
    passed_on = memory_after(position, swap, Move("play", 1, "green-0", swap=2))
    assert passed_on.about(1) == Clues()
    assert passed_on.about(2) == Clues(("red-1", "wild"))
    assert "wild" in memory_after(position, swap, Move("resign", 1)).buried


def test_a_time_out_wipes_what_the_hand_seemed_to_lack():
    position = lay_out("red-1 red-2", "green-1 green-2", turn=1, draw="red-3 blue-1")
    assert memory_after(position, Move("draw", 1), Move("timeout", 1)).about(1).lacked == {}
