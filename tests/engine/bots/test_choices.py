"""What each level picks in a position. The bot is seat 0, and on turn."""

from collections import Counter
from dataclasses import replace

import pytest

from games.engine import bots, rules
from games.engine.bots.memory import Clues
from games.engine.rules import Move
from games.engine.simulation import Entrant, Match
from games.management.commands.simulate import wilson
from tests.support.bots import picks
from tests.support.positions import lay_out

FIVE = "green-1 green-2 green-4 yellow-4 yellow-6"
thinkers = pytest.mark.parametrize("level", ["normal", "hard"])


def test_easy_plays_any_legal_move():
    position = lay_out("red-0 red-2 red-2 wild", FIVE)
    assert picks("easy", position) == set(rules.legal_moves(position, 0))


@thinkers
@pytest.mark.parametrize(
    ("hands", "move"),
    [
        (("red-1 blue-2 green-3 wild wild-draw4", FIVE, FIVE), Move("play", 0, "red-1")),
        (("wild blue-2 blue-3 blue-6 green-3", FIVE, FIVE), Move("play", 0, "wild", color="blue")),
        (("red-1 red-2 red-2 blue-3 blue-6", FIVE, FIVE), Move("play", 0, "red-2", 2)),
        (("red-0 red-1 blue-2 blue-3 green-6 yellow-1", FIVE, "blue-6 blue-7"), Move("play", 0, "red-0", swap=2)),
        (("red-0 blue-2 blue-3", FIVE, FIVE), Move("play", 0, "red-0")),
        (("red-1 red-draw2 blue-3 blue-6", "green-6", FIVE), Move("play", 0, "red-draw2")),
        (("red-1 red-skip blue-3 blue-6", "green-6", FIVE), Move("play", 0, "red-skip")),
        (("red-1 red-reverse blue-3 blue-6", "green-6", FIVE), Move("play", 0, "red-reverse")),
        (("red-1 red-skip red-reverse blue-3", FIVE, "green-6"), Move("play", 0, "red-1")),
        (("red-1 wild-draw4 blue-3 blue-6", "green-6", FIVE), Move("play", 0, "wild-draw4", color="blue")),
        (("red-2 red-2", "green-6", FIVE), Move("play", 0, "red-2", 2)),
    ],
    ids=lambda value: "" if isinstance(value, Move) else value[0],
)
def test_it_plays_like_a_sensible_person(level, hands, move):
    assert picks(level, lay_out(*hands)) == {move}


@thinkers
def test_it_answers_a_debt(level):
    position = replace(lay_out("blue-draw2 red-1 red-2", FIVE, top="red-draw2"), owed=2)
    assert picks(level, position) == {Move("play", 0, "blue-draw2")}


@thinkers
def test_it_looks_past_a_resigned_seat(level):
    position = replace(lay_out("red-1 red-skip blue-3 blue-6", "", "green-6", FIVE), resigned=(1,))
    assert picks(level, position) == {Move("play", 0, "red-skip")}


@pytest.mark.parametrize("color", ["blue", "green"])
def test_hard_names_the_colour_that_the_leader_lacked(color):
    memory = bots.Memory(clues={1: Clues(lacked={color: 0})})
    position = lay_out("wild blue-2 green-2", "yellow-1", FIVE)
    assert picks("hard", position, memory) == {Move("play", 0, "wild", color=color)}
    assert len(picks("normal", position, memory)) == 2


@pytest.mark.parametrize(("given", "safe"), [("blue-7", "green"), ("green-7", "blue")])
def test_hard_steers_clear_of_the_hand_that_it_swapped_away(given, safe):
    memory = bots.Memory(clues={1: Clues(known=(given,))})
    assert picks("hard", lay_out("wild blue-2 green-2", given, FIVE), memory) == {Move("play", 0, "wild", color=safe)}


@pytest.mark.parametrize("color", ["blue", "green"])
def test_hard_names_the_colour_that_has_run_out(color):
    memory = bots.Memory(buried=tuple(f"{color}-{number}" for number in "1345678" * 2))
    position = lay_out("wild blue-2 green-2", "yellow-1", FIVE)
    assert picks("hard", position, memory) == {Move("play", 0, "wild", color=color)}


@pytest.mark.slow
@thinkers
def test_thinking_beats_chance(level):
    match = Match(tuple(map(Entrant, (level, "easy", "easy", "easy"))), "test", rules.Options(), equal_reflexes=True)
    wins = Counter(played.winner.level for played in match.play(200))
    assert wilson(wins[level], 200)[0] > 0.25
