from collections import Counter
from random import Random

import pytest

from games.tournaments import bracket
from games.tournaments.bracket import Hand, Shape

PAIRS = Shape(4, 1, in_pairs=True)


def alone(count):
    return [[person] for person in range(count)]


@pytest.mark.parametrize(
    ("shape", "sides", "rounds"),
    [
        (Shape(6, 2, False), 14, [[4, 5, 5], [6]]),
        (Shape(4, 2, False), 14, [[3, 3, 4, 4], [4, 4], [4]]),
        (Shape(4, 9, False), 5, [[2, 3], [3]]),  # never all
        (Shape(2, 2, False), 5, [[2, 3], [3]]),  # nobody alone
        (Shape(6, 2, False), 6, [[6]]),
        (Shape(6, 2, False), 1, []),
        (PAIRS, 5, [[2, 2], [2], [2]]),
    ],
)
def test_the_rounds_worked_out_by_hand(shape, sides, rounds):
    assert list(map(sorted, shape.rounds(sides))) == rounds


@pytest.mark.parametrize("seats", range(3, 11))
@pytest.mark.parametrize("advance", [1, 2, 9])
def test_any_number_comes_down_to_one_table(seats, advance):
    for people in (*range(2, 60), 500):
        rounds = Shape(seats, advance, False).rounds(people)
        assert len(rounds[-1]) == 1
        for sizes in rounds:
            assert len(sizes) == -(-sum(sizes) // seats)
            assert min(sizes) >= max(2, max(sizes) - 1)


def test_those_who_have_just_met_are_parted():
    past = [alone(16)[first : first + 4] for first in range(0, 16, 4)]
    going_on = [side for table in past for side in table[:2]]
    for seed in range(20):
        tables, byes = bracket.seat(going_on, Shape(4, 2, False), past, set(), Random(seed))
        assert [sorted(person // 4 for [person] in table) for table in tables] == [[0, 1, 2, 3]] * 2
        assert byes == []


def test_a_block_parts_two_people_and_nobody_is_lost():
    blocks = {frozenset((0, 1)), frozenset((2, 3))}
    for seed in range(50):
        tables, _ = bracket.seat(alone(12), Shape(4, 2, False), [], blocks, Random(seed))
        assert sorted(side for table in tables for side in table) == alone(12)
        assert not any(block <= {person for [person] in table} for table in tables for block in blocks)


def test_no_pair_has_a_second_bye_while_another_has_had_none():
    pairs = [[0, 1], [2, 3], [4, 5]]
    for seed in range(20):
        _, byes = bracket.seat(pairs, PAIRS, [[pairs[0]], [pairs[1], [6, 7]], [pairs[2], [8, 9]]], set(), Random(seed))
        assert byes in ([pairs[1]], [pairs[2]])


def test_chosen_partners_play_together_and_the_rest_by_lot():
    wishes = {1: 2, 2: None, 3: 2, 4: 5, 5: 6, 6: 5, 7: None}
    pairs = bracket.pair_up(wishes, set(), Random(1))
    assert pairs[:2] == [[1, 2], [5, 6]]
    assert sorted(map(len, pairs[2:])) == [1, 2]
    assert sorted(person for pair in pairs for person in pair) == list(wishes)


def test_ranking_goes_by_place_then_points_then_lot():
    hands = [
        Hand([1], "played", place=2, cards=2, points=58),
        Hand([2], "won", place=1),
        Hand([3], "played", place=2, cards=2, points=3),
        Hand([4], "played", place=2, cards=2, points=3),
        Hand([5], "played", place=5, cards=3, points=0),
        Hand([6], "left"),
    ]
    seconds = Counter()
    for seed in range(200):
        ranking = bracket.rank(hands, 2, Random(seed))
        assert [each["people"] for each in (ranking[0], *ranking[3:])] == [[2], [1], [5], [6]]
        assert [each["decided_by"] for each in ranking] == ["place", "lot", "lot", "points", "place", "place"]
        assert [each["goes_on"] for each in ranking] == [True, True, False, False, False, False]
        seconds[ranking[1]["people"][0]] += 1
    assert set(seconds) == {3, 4}
    assert min(seconds.values()) > 70


def test_whoever_has_left_never_goes_on():
    ranking = bracket.rank([Hand([1], "left"), Hand([2], "left"), Hand([3], "resigned", place=3)], 2, Random(1))
    assert [each["people"] for each in ranking if each["goes_on"]] == [[3]]
