"""Where the slap, silence, swap and cut meet each other, and the other rules."""

import pytest

from games.engine.rules import Move, objection
from tests.support.positions import after, lay_out, sizes


def play(seat, card, **choices):
    return Move("play", seat, card, **choices)


def cut(seat, card, **choices):
    return Move("cut", seat, card, **choices)


def test_an_open_slap_stops_draws_but_not_calls_or_catches():
    slapping = after(lay_out("red-9 red-1", "green-1 green-2", "green-3"), play(0, "red-9"))
    assert objection(slapping, Move("draw", 1)) == objection(slapping, play(1, "green-1")) == "slap_open"
    position = after(slapping, Move("uno", 0), Move("catch", 0, target=2))
    assert position.exposed == []
    assert sizes(position) == [1, 2, 3]
    assert position.slaps == ()


def test_silence_outlasts_draws_passes_and_time_outs_and_ends_under_another_rank():
    start = lay_out("red-7 red-7 red-1 red-2", "green-1 green-2", "green-3 green-4")
    position = after(start, play(0, "red-7", copies=2), Move("draw", 1), Move("timeout", 2), Move("talk", 2))
    assert position.silence is True
    assert sizes(position) == [2, 3, 4]
    assert objection(after(position, play(0, "red-1")), Move("talk", 2)) == "no_silence"


def test_with_their_rules_off_a_seven_and_a_nine_are_plain():
    start = lay_out("red-7 red-1 red-2", "red-9 green-1 green-2", silence=False, slap=False)
    seven = after(start, play(0, "red-7"))
    assert objection(seven, Move("talk", 1)) == "no_silence"
    assert objection(after(seven, play(1, "red-9")), play(0, "red-1")) is None


def test_a_pair_of_zeros_is_one_swap():
    start = lay_out("red-0 red-0 red-1 red-2", "green-1 green-2 green-3", decks=2)
    position = after(start, play(0, "red-0", copies=2, swap=1))
    assert position.hands == (("green-1", "green-2", "green-3"), ("red-1", "red-2"))


def test_nobody_swaps_with_a_resigned_player():
    position = after(lay_out("red-0 red-1", "green-1", "green-2"), Move("resign", 2))
    assert objection(position, play(0, "red-0", swap=2)) == "bad_swap"


@pytest.mark.parametrize(("cutter", "next_up"), [(0, 1), (1, 2), (2, 0)])
def test_anyone_may_cut_and_play_goes_on_from_them(cutter, next_up):
    hands = ["green-1 green-2"] * 3
    hands[0] += " red-1"
    hands[cutter] += " red-1"
    assert after(lay_out(*hands), play(0, "red-1"), cut(cutter, "red-1")).turn == next_up


@pytest.mark.parametrize("act", [play(1, "red-2"), Move("draw", 1), Move("timeout", 1)], ids=lambda move: move.do)
def test_a_card_can_be_cut_only_until_the_player_on_turn_acts(act):
    on_turn = "red-2 green-3" if act.do == "play" else "green-3"
    played = after(lay_out("red-1 red-3", on_turn, "red-1 green-2"), play(0, "red-1"))
    assert objection(played, cut(2, "red-1")) is None
    assert objection(after(played, act), cut(2, "red-1")) == ("not_identical" if act.do == "play" else "cut_closed")


@pytest.mark.parametrize(("card", "turn"), [("red-skip", 5), ("red-reverse", 4)])
def test_a_cut_has_its_full_effect_counted_from_the_cutter(card, turn):
    start = lay_out(f"{card} red-1", "green-1", "green-2", f"{card} green-3", "green-4", "green-5")
    position = after(start, play(0, card), cut(3, card))
    assert (position.turn, position.direction) == (turn, 1)


def test_a_cut_down_to_one_card_exposes_unless_it_calls():
    played = after(lay_out("red-1 red-2 red-3", "green-1 green-2", "red-1 green-3"), play(0, "red-1"))
    assert after(played, cut(2, "red-1")).exposed == [2]
    assert after(played, cut(2, "red-1", uno=True)).exposed == []
