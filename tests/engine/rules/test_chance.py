"""The deal and the lots, against a second reading of the recipe in `docs/rules.md`."""

import hashlib
from collections import Counter

import pytest

from games.engine.rules import Move, Options, deal
from tests.support.positions import after, lay_out, sizes

RANKS = [*"0123456789", "skip", "reverse", "draw2"]
DECK = [
    f"{color}-{rank}"
    for color in ("red", "yellow", "green", "blue")
    for rank in RANKS
    for _ in range(1 if rank == "0" else 2)
] + [*["wild"] * 4, *["wild-draw4"] * 4]
SEEDS = [f"{number:064x}" for number in range(200)]


def shuffle(items, seed, number):
    stream = hashlib.shake_256(bytes.fromhex(f"{seed}{number:08x}")).digest(8 * len(items))
    keys = [int.from_bytes(stream[start : start + 8]) for start in range(0, len(stream), 8)]
    return [item for _, item in sorted(zip(keys, items, strict=True))]


@pytest.mark.parametrize("decks", [1, 2])
def test_a_deal_uses_108_cards_for_each_deck(decks):
    position = deal(10, Options(decks=decks), SEEDS[0], 0)
    cards = Counter(sum(position.hands, position.draw_pile + position.discards))
    assert cards == Counter(DECK * decks)
    assert cards.total() == 108 * decks
    assert sizes(position) == [7] * 10


def test_hands_are_dealt_in_sevens_and_a_black_first_discard_goes_under():
    blacks_passed_over = set()
    for seed in SEEDS:
        deck, position = shuffle(DECK, seed, 0), deal(3, Options(), seed, 0)
        assert [list(hand) for hand in position.hands] == [sorted(deck[s : s + 7], key=DECK.index) for s in (0, 7, 14)]
        first = next(place for place in range(21, 108) if not deck[place].startswith("wild"))
        assert (position.top, list(position.draw_pile)) == (deck[first], deck[first + 1 :] + deck[21:first])
        blacks_passed_over.add(first - 21)
    assert blacks_passed_over >= {0, 1}


@pytest.mark.parametrize("rank", ["skip", "reverse", "draw2", "9", "7"])
def test_the_first_discard_only_sets_colour_and_rank(rank):
    deals = (deal(4, Options(), seed, dealer=3) for seed in SEEDS)
    position = next(position for position in deals if position.top.endswith(rank))
    assert position.turn == 0
    assert position.direction == 1
    assert position.owed == 0
    assert sizes(position) == [7] * 4
    assert position.slaps is None
    assert position.silence is False
    assert position.cuttable is False
    assert position.top.startswith(position.color)


def test_the_seat_after_the_dealer_begins():
    assert [deal(3, Options(), SEEDS[0], dealer).turn for dealer in range(3)] == [1, 2, 0]


UNDER = ["red-1", "red-2", "red-5", "yellow-3", "green-4", "blue-6"]


def nine_on_an_empty_pile(seed):
    start = lay_out("red-9 red-8", "green-1", "green-2", top="blue-6 green-4 red-2 yellow-3 red-1 red-5", draw="")
    start.seed = seed
    return after(start, Move("play", 0, "red-9"))


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_slaps_lot_comes_before_the_new_pile_that_its_draw_needs(seed):
    position = after(nine_on_an_empty_pile(seed), Move("close"))
    drawn, *rest = shuffle(UNDER, seed, 1)
    assert drawn in position.hands[shuffle([0, 1, 2], seed, 0)[0]]
    assert (list(position.draw_pile), position.discards) == (rest, ("red-9",))


def test_a_lot_of_one_uses_no_shuffle():
    slaps = [Move("slap", seat, ms=200) for seat in (0, 1)]
    position = after(nine_on_an_empty_pile(SEEDS[1]), *slaps, Move("close"))
    assert sizes(position) == [1, 1, 2]
    assert list(position.draw_pile) == shuffle(UNDER, SEEDS[1], 0)[1:]
