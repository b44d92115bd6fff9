from functools import cache
from itertools import groupby

import pytest

from games.engine import bots, rules
from games.engine.bots import heuristic
from games.engine.formats.records import Record
from games.engine.puzzles import finding, search
from games.engine.rules import Move
from tests.support.positions import lay_out

pytestmark = pytest.mark.slow

OFF = {"slap": False, "cut": False, "silence": False}


@cache
def found(number):
    return finding.nth_of("tests", number)


def turns(position):
    return [move for move in rules.legal_moves(position, position.turn) if move.do in ("play", "draw")]


def wins(position):
    """With no memory of positions, so that a wrong key in the search would show."""
    if position.empty_draws or position.winner is not None:
        return position.winner == 0 and not position.empty_draws
    return (any if position.turn == 0 else all)(wins(rules.apply(position, move)[0]) for move in turns(position))


@pytest.mark.parametrize("number", range(7))
def test_exactly_one_first_move_wins_and_it_is_not_the_obvious_one(number):
    record = Record.model_validate(found(number).record())
    position, first = record.opening(), record.moves[0].move()._replace(uno=False)
    assert record.options == rules.Options(**OFF)
    moves = turns(position)
    assert len(moves) >= 3
    assert [move for move in moves if wins(rules.apply(position, move)[0])] == [first]
    weights = dict(zip(moves, heuristic.weigh(moves, rules.see(position, 0), bots.BLANK), strict=True))
    assert weights[first] < max(weights.values())


@pytest.mark.parametrize("number", range(7))
def test_its_line_wins_with_every_call_made_and_needs_its_theme(number):
    puzzle = found(number)
    position, themes = puzzle.position, []
    for move in puzzle.line:
        assert move.do == "uno" or not position.exposed
        themes.append(move.seat == 0 and finding.THEMES[puzzle.theme](position, move))
        position = rules.apply(position, move)[0]
    assert (position.winner, position.empty_draws, any(themes)) == (0, 0, True)
    assert not search.Search(0, barred=finding.THEMES[puzzle.theme]).wins(puzzle.position)


def test_they_get_harder_through_the_week():
    luck = [search.Search(0).luck(found(number).position) for number in range(7)]
    assert luck == sorted((key for key, _ in groupby(luck)), reverse=True)


def test_a_seed_gives_the_same_puzzle_again():
    assert finding.nth_of("tests", 0) == found(0) != finding.nth_of("other", 0)


@pytest.mark.parametrize(("pile", "is_won"), [("green-1", True), ("", False)])
def test_a_draw_from_the_empty_pile_loses(pile, is_won):
    position = lay_out("red-1 red-2", "blue-7 blue-8", draw=pile.replace("green-1", "green-4"), **OFF)
    assert search.Search(0).wins(position) is is_won


def test_a_rival_who_can_win_takes_the_shortest_way():
    position = lay_out("blue-7 blue-8", "red-1 red-1", turn=1, **OFF)
    assert search.Search(0).best(position).move == Move("play", 1, "red-1", 2)
