from collections import Counter
from itertools import combinations
from random import Random

import pytest

from games.groups.seating import seat, table_sizes


def pairs(tables):
    return [pair for table in tables for pair in combinations(sorted(table), 2)]


@pytest.mark.parametrize(
    ("people", "seats", "sizes"),
    [(2, 2, [2]), (3, 2, [3]), (7, 2, [3, 2, 2]), (5, 4, [3, 2]), (4, 3, [2, 2]), (9, 4, [3, 3, 3]), (11, 10, [6, 5])],
)
def test_sizes(people, seats, sizes):
    assert table_sizes(people, seats) == sizes


@pytest.mark.parametrize("seats", range(2, 11))
def test_every_number_sits_at_as_few_and_as_equal_tables_as_can_be(seats):
    for people in range(2, 501):
        sizes = table_sizes(people, seats)
        assert sum(sizes) == people
        assert 2 <= min(sizes) >= max(sizes) - 1
        assert [size for size in sizes if size > seats] == ([3] if seats == 2 and people % 2 else [])
        assert (len(sizes) - 1) * seats < people


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("people", "seats", "rounds"), [(4, 2, 3), (9, 3, 4), (16, 4, 3), (200, 4, 12), (200, 10, 4)])
def test_nobody_meets_twice_while_there_are_strangers_to_meet(people, seats, rounds, seed):
    past, dice = [], Random(seed)
    for _ in range(rounds):
        tables = seat(range(people), seats, past, [], dice)
        assert sorted(person for table in tables for person in table) == list(range(people))
        past += tables
    assert max(Counter(pairs(past)).values()) == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_small_group_gets_the_very_best_seating(seed):
    dice = Random(seed)
    past = [dice.sample(range(8), 4) for _ in range(12)]
    met = Counter(pairs(past))

    def cost(tables):
        return sum(met[pair] ** 2 for pair in pairs(tables))

    least = min(cost([one, set(range(8)) - set(one)]) for one in combinations(range(8), 4))
    assert cost(seat(range(8), 4, past, [], dice)) == least


@pytest.mark.parametrize("seed", range(10))
def test_a_block_outweighs_any_number_of_meetings(seed):
    past = [[0, 2], [1, 3], [0, 3], [1, 2]] * 500
    assert (0, 1) not in pairs(seat(range(4), 2, past, [(1, 0), (1, 99)], Random(seed)))


def test_a_block_that_cannot_be_honoured_leaves_nobody_out():
    assert sorted(*seat([1, 2, 3], 4, [], [(1, 2)], Random(0))) == [1, 2, 3]
