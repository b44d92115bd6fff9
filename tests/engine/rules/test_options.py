"""Where two options meet, and what the examples leave out."""

from dataclasses import replace

import pytest

from games.engine import rules
from games.engine.rules import PRESETS, Move, Objection, Options
from games.engine.rules.options import differences, nearest
from tests.support.positions import lay_out

DRAW4 = Move("play", 0, "wild-draw4", color="blue")


def after(hands, *moves, **options):
    position = replace(lay_out(*hands), options=Options(**options))
    for move in moves:
        position, _ = rules.apply(position, move)
    return position


def sizes(position):
    return [len(hand) for hand in position.hands]


def test_a_draw2_never_answers_a_draw4():
    position = after(["wild-draw4 green-1 green-3", "blue-draw2 green-2"], DRAW4, challenge=True)
    assert [move.do for move in rules.legal_moves(position, 1)] == ["draw", "challenge"]


def test_a_draw4_answers_with_stacking_off_and_on_a_black_card():
    hands = ["wild-draw4 green-1", "wild-draw4 green-2", "green-3"]
    assert after(hands, DRAW4, DRAW4._replace(seat=1), stack=False, stack_draw4=True).owed == 8


@pytest.mark.parametrize("first", [Move("resign", 0), Move("draw", 1), Move("timeout", 1), Move("resign", 1)])
def test_the_chance_to_challenge_passes(first):
    position = after(["wild-draw4 red-1", "green-2", "green-3"], DRAW4, first, challenge=True)
    assert rules.objection(position, Move("challenge", position.turn)) == Objection.NOTHING_TO_CHALLENGE


def test_a_bluff_is_settled_as_the_card_lands():
    position = after(["wild-draw4 green-1", "green-2"], DRAW4, Move("catch", 1, target=0), challenge=True)
    position = replace(position, hands=(("red-1", "red-2", "green-1"), position.hands[1]))
    position, events = rules.apply(position, Move("challenge", 1))
    assert events[0] == {"kind": "challenged", "seat": 1, "target": 0, "bluff": False}
    assert sizes(position) == [3, 7]
    assert position.turn == 1


def test_a_time_out_draws_the_debt_and_one_more_or_nothing_after_a_draw():
    position = after(
        ["red-draw2 red-1", "green-2"], Move("play", 0, "red-draw2"), Move("timeout", 1), penalty_skips=True
    )
    assert sizes(position) == [1, 4]
    assert position.turn == 0
    drew = replace(after(["red-1 red-2", "green-2"], free_draw=True), draw_pile=("red-3", "red-4"))
    drew, _ = rules.apply(drew, Move("draw", 0))
    assert rules.objection(drew, Move("draw", 0)) == Objection.MUST_PLAY_DRAWN
    assert sizes(rules.apply(drew, Move("timeout", 0))[0]) == [3, 1]


@pytest.mark.parametrize(("stack", "drawn"), [(True, 4), (False, 2)])
def test_a_winning_cut_is_drawn_as_the_debt_would_stand(stack, drawn):
    moves = Move("play", 0, "red-draw2"), Move("cut", 2, "red-draw2")
    position = after(["red-draw2 red-1", "green-2", "red-draw2"], *moves, stack=stack, last_card_draws=True)
    assert position.winner == 2
    assert sizes(position) == [1 + drawn, 1, 0]


def test_a_last_draw2_that_is_held_back_can_neither_answer_nor_cut():
    position = after(["red-draw2 red-1", "red-draw2"], Move("play", 0, "red-draw2"), number_finish=True)
    assert [move.do for move in rules.legal_moves(position, 1) if move.do in ("play", "cut", "draw")] == ["draw"]
    assert rules.why_not(position, 1) == {"red-draw2": Objection.NUMBER_FINISH}


def test_a_reverse_skips_once_a_resignation_leaves_two():
    moves = Move("resign", 2), Move("play", 0, "red-reverse")
    assert after(["red-reverse red-1", "green-2", "green-3"], *moves, reverse_skips=True).turn == 0


def test_a_resigned_hand_is_worth_nothing():
    assert after(["red-1", "wild green-skip", "blue-9"], Move("resign", 2)).points is None
    assert after(["red-1", "wild green-skip", "blue-9"], Move("resign", 2), Move("play", 0, "red-1")).points == 70


def test_a_table_is_described_by_the_nearest_preset():
    ours = replace(PRESETS["classic"], stack=True, decks=2)
    assert nearest(ours) == "classic"
    assert differences(ours, "classic") == ["stack"]
    assert nearest(Options(cut=False, free_draw=True)) == "brazilian"
