"""Corners that the example records leave out."""

import pytest

from games.engine.rules import Illegal, Move, apply, objection
from games.engine.rules.cards import shuffled
from tests.support.positions import after, lay_out, sizes


def slap(seat, ms):
    return Move("slap", seat, ms=ms)


NINE = Move("play", 0, "red-9")
THREE_HANDS = ("red-9 green-1 green-2", "red-9 green-3 green-4", "yellow-1 yellow-2")


@pytest.mark.parametrize(
    ("move", "rules", "code"),
    [
        (Move("play", 1, "red-1"), {}, "not_your_turn"),
        (Move("play", 0, "red-2"), {}, "not_in_hand"),
        (Move("play", 0, "green-1"), {}, "no_match"),
        (Move("play", 0, "wild"), {}, "color_needed"),
        (Move("play", 0, "red-3", color="red"), {}, "color_not_allowed"),
        (Move("play", 0, "red-3", copies=3), {}, "bad_count"),
        (Move("play", 0, "red-0", copies=2), {}, "no_twin"),
        (Move("play", 0, "red-3", copies=2), {"pairs": False}, "pairs_off"),
        (Move("play", 0, "red-3", swap=1), {}, "swap_needs_zero"),
        (Move("play", 0, "red-0", swap=0), {}, "bad_swap"),
        (Move("play", 0, "red-0", swap=7), {}, "bad_swap"),
        (Move("play", 0, "red-0", swap=1), {"swap": False}, "swap_off"),
        (Move("cut", 1, "red-1"), {}, "not_identical"),
        (Move("cut", 1, "red-1"), {"cut": False}, "cut_off"),
        (Move("draw", 0), {}, "must_play"),
        (Move("timeout", 1), {}, "not_your_turn"),
        (Move("catch", 1, target=1), {}, "catch_self"),
        (Move("catch", 1, target=9), {}, "not_exposed"),
        (Move("uno", 0), {}, "nothing_to_call"),
        (slap(0, 200), {}, "no_slap"),
        (Move("close"), {}, "no_slap"),
        (Move("resign", 2), {}, "no_such_seat"),
    ],
)
def test_a_refusal_names_its_cause(move, rules, code):
    with pytest.raises(Illegal, match=f"^{code}$"):
        apply(lay_out("red-0 red-3 red-3 green-1 wild", "red-1", **rules), move)


def test_of_equal_slaps_the_later_one_loses():
    position = after(lay_out(*THREE_HANDS), NINE, slap(2, 400), slap(1, 400), slap(0, 150))
    assert sizes(position) == [2, 4, 2]


@pytest.mark.parametrize("seed", ["00" * 32, "01" * 32, "02" * 32, "03" * 32])
def test_a_lot_is_drawn_among_those_who_did_not_slap(seed):
    position, events = apply(after(lay_out(*THREE_HANDS, seed=seed), NINE, slap(1, 900)), Move("close"))
    loser = shuffled([0, 2], seed, 0)[0]
    assert events[0] == {"kind": "slap_lost", "seat": loser, "times": [None, 900, None], "lot": True}
    assert len(position.hands[loser]) == 3


def test_resigning_settles_a_slap_that_waited_only_for_that_player():
    position = after(lay_out(*THREE_HANDS), NINE, slap(0, 200), slap(1, 300), Move("resign", 2))
    assert position.slaps is None
    assert sizes(position) == [2, 4, 0]


def test_a_resigned_players_slap_no_longer_counts():
    position = after(lay_out(*THREE_HANDS), NINE, slap(2, 900), Move("resign", 2), slap(0, 300), slap(1, 200))
    assert sizes(position) == [3, 3, 0]


def test_a_nine_is_cut_only_after_its_slap_and_starts_another():
    slapping = after(lay_out(*THREE_HANDS), NINE)
    assert objection(slapping, Move("cut", 1, "red-9")) == "slap_open"
    assert objection(slapping, Move("timeout", 1)) == "slap_open"
    position = after(slapping, Move("close"), Move("cut", 1, "red-9"))
    assert (position.slaps, position.turn) == ((), 2)


def test_only_the_resignation_of_the_player_on_turn_ends_the_cut():
    played = after(lay_out("red-1 red-1 red-2", "green-1", "green-2", "green-3"), Move("play", 0, "red-1"))
    assert objection(after(played, Move("resign", 2)), Move("cut", 0, "red-1")) is None
    assert objection(after(played, Move("resign", 1)), Move("cut", 0, "red-1")) == "cut_closed"


def test_a_skip_counts_only_those_still_playing():
    start = lay_out("red-skip red-2", "green-1", "green-2", "green-3")
    assert after(start, Move("resign", 1), Move("play", 0, "red-skip")).turn == 3


def test_a_drawn_card_pairs_only_with_a_twin_gained_since():
    start = lay_out("red-7 green-1", "green-2 green-3", draw="red-1 red-1 red-2")
    drawn = after(start, Move("play", 0, "red-7"), Move("draw", 1), Move("talk", 1), Move("talk", 1))
    assert objection(drawn, Move("play", 1, "red-2")) == "must_play_drawn"
    assert after(drawn, Move("play", 1, "red-1", copies=2)).hands[1] == ("red-2", "green-2", "green-3")


def test_a_swap_forgets_the_call_of_whoever_is_swapped_with():
    start = lay_out("red-0 red-1", "green-1")
    assert after(start, Move("uno", 1), Move("play", 0, "red-0", swap=1, uno=True)).exposed == [1]


def test_a_last_wild_draw4_names_its_colour_and_costs_nothing():
    position = after(lay_out("wild-draw4", "green-1"), Move("play", 0, "wild-draw4", color="blue"))
    assert position.winner == 0
    assert position.color == "blue"
    assert sizes(position) == [0, 1]


def test_each_missing_card_of_a_debt_counts_towards_the_end():
    start = lay_out("red-draw2 red-draw2 red-1", "green-1", draw="")
    position = after(start, Move("play", 0, "red-draw2", copies=2), Move("draw", 1))
    assert sizes(position) == [1, 3]
    assert position.empty_draws == 3


def test_a_tie_on_the_fewest_cards_goes_by_lot():
    position = lay_out("blue-1 blue-2", "green-1 green-2 green-3", "yellow-1 yellow-2", draw="")
    position = after(position, *(Move("draw", turn % 3) for turn in range(30)))
    assert position.winner == shuffled([0, 2], position.seed, 0)[0]


def test_even_a_last_black_card_needs_a_colour():
    assert objection(lay_out("wild", "green-1"), Move("play", 0, "wild")) == "color_needed"


@pytest.mark.parametrize("card", ["red-draw2", "red-skip", "red-reverse", "red-9", "red-7"])
def test_a_last_card_has_no_effect(card):
    position, events = apply(lay_out(card, "green-1", "green-2"), Move("play", 0, card))
    assert [event["kind"] for event in events] == ["played", "won"]
    assert position.winner == 0
    assert position.turn is None
    assert position.direction == 1
    assert position.owed == 0
    assert position.slaps is None
    assert position.silence is False
    assert position.exposed == []


def test_a_call_that_comes_too_early_is_ignored_and_exposure_has_no_end():
    start = lay_out("red-1 red-2 red-3", "green-3 green-4")
    rounds = [Move("timeout", 1), Move("play", 0, "red-2"), Move("timeout", 1)]
    assert after(start, Move("play", 0, "red-1", uno=True), *rounds).exposed == [0]


def test_a_draw_that_makes_a_new_pile_counts_towards_the_end_too():
    start = lay_out("blue-1 blue-2", "green-1", top="yellow-8 green-8 red-5", draw="")
    start.empty_draws = 29
    position = after(start, Move("draw", 0))
    assert sizes(position) == [3, 1]
    assert len(position.draw_pile) == 1
    assert position.winner == 1


def test_a_resigned_hand_goes_under_the_discards_and_its_debt_is_dropped():
    start = lay_out("red-draw2 red-1", "green-1 green-2", "green-3")
    position = after(start, Move("play", 0, "red-draw2"), Move("resign", 1))
    assert (position.turn, position.owed) == (2, 0)
    assert position.discards == ("green-1", "green-2", "red-5", "red-draw2")
    assert after(position, Move("resign", 0)).winner == 2
