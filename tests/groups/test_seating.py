from collections import Counter
from itertools import combinations
from random import Random

import pytest

from games.groups import seating
from games.groups.seating import table_sizes


def seat(people, seats, *rest):
    return seating.seat(people, table_sizes(len(people), seats), *rest)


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
        past.append(tables)
    assert max(Counter(pair for tables in past for pair in pairs(tables)).values()) == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_small_group_gets_the_very_best_seating(seed):
    dice = Random(seed)
    past = [[order[:4], order[4:]] for order in (dice.sample(range(8), 8) for _ in range(12))]
    met = Counter(pair for tables in past for pair in pairs(tables))
    met.update(dict.fromkeys(pairs(past[-1]), 0.5))
    fewest = min(met[pair] for pair in combinations(range(8), 2))

    def cost(tables):
        return sum((met[pair] - fewest) ** 2 for pair in pairs(tables))

    least = min(cost([one, set(range(8)) - set(one)]) for one in combinations(range(8), 4))
    assert cost(seat(range(8), 4, past, [], dice)) == least


@pytest.mark.parametrize("seed", range(10))
def test_a_block_outweighs_any_number_of_meetings(seed):
    past = [[[0, 2], [1, 3]], [[0, 3], [1, 2]]] * 500
    assert (0, 1) not in pairs(seat(range(4), 2, past, [(1, 0), (1, 99)], Random(seed)))


def test_a_block_that_cannot_be_honoured_leaves_nobody_out():
    assert sorted(*seat([1, 2, 3], 4, [], [(1, 2)], Random(0))) == [1, 2, 3]


def after_a_newcomer(regulars, seats, rounds, seed):
    """The rounds from when one more joins people who have played six."""
    past, dice = [], Random(seed)
    for people in [regulars] * 6 + [regulars + 1] * rounds:
        past.append(seat(range(people), seats, past, [], dice))
    return past[6:]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("regulars", "seats", "rounds"), [(4, 2, 10), (6, 2, 14), (8, 5, 9), (16, 4, 12)])
@pytest.mark.slow
def test_the_larger_tables_go_round_and_a_newcomer_starts_level(regulars, seats, rounds, seed):
    larger = Counter(dict.fromkeys(range(regulars + 1), 0))
    for tables in after_a_newcomer(regulars, seats, rounds, seed):
        larger.update(person for table in tables if len(table) == max(map(len, tables)) for person in table)
        assert max(larger.values()) - min(larger.values()) <= 2
    assert abs(larger[regulars] - larger.total() / len(larger)) <= 1


@pytest.mark.parametrize("seed", range(5))
def test_everyone_meets_everyone_as_often_from_the_day_that_they_join(seed):
    met = Counter(pair for tables in after_a_newcomer(4, 2, 10, seed) for pair in pairs(tables))
    assert {met[pair] for pair in combinations(range(5), 2)} <= {3, 4, 5}


@pytest.mark.parametrize("seed", range(5))
def test_nobody_has_the_same_opponent_twice_running(seed):
    past, dice = [[[0, 1], [2, 3]]], Random(seed)
    for _ in range(30):
        past.append(seat(range(4), 2, past, [], dice))
        assert not set(pairs(past[-1])) & set(pairs(past[-2]))
