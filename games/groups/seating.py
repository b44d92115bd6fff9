"""Who sits with whom in a round. It is pure, and takes people as ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from random import Random

Seating = Sequence[Sequence[int]]  # one round's tables

# Costs are squared, so that two small wrongs are better than one large. These are what a wrong of one costs.
A_MEETING_TOO_MANY = 100
A_LARGER_TABLE_TOO_MANY = 3200
BLOCKED = 10**12  # beyond any number of the others
MET_LAST_ROUND = 0.5  # of a meeting, so that it only decides between people who have met as often
SWAPS_WEIGHED = 300_000  # at most, so that a large group is seated in a fraction of a second
MAX_STEPS = 2000


def table_sizes(people: int, seats: int) -> list[int]:
    """As few as fit, as equal as can be, and with nobody alone."""
    tables = min(-(-people // seats), people // 2)
    return [(people + table) // tables for table in reversed(range(tables))]


def seat(
    people: Sequence[int], seats: int, past: Sequence[Seating], blocks: Iterable[tuple[int, int]], dice: Random
) -> list[list[int]]:
    """Everyone is measured against their fair share of the rounds that they played, so a newcomer starts level."""
    people, sizes = dice.sample(people, len(people)), table_sizes(len(people), seats)
    index = {person: at for at, person in enumerate(people)}
    costs = _costs_of_meeting(people, past)
    for one, other in blocks:
        if one in index and other in index:
            costs[index[one]][index[other]] = costs[index[other]][index[one]] = BLOCKED
    first_try = [table for table, size in enumerate(sizes) for _ in range(size)]
    tables = _search(first_try, costs, _costs_of_sizes(people, sizes, past), dice)
    return [[person for person in people if tables[index[person]] == table] for table in range(len(sizes))]


def _costs_of_meeting(people: Sequence[int], past: Sequence[Seating]) -> list[list[int]]:
    """For each pair, by how much more often they have met than chance would have had them."""
    met: dict[tuple[int, int], float] = defaultdict(float)
    played: Counter[int] = Counter()  # for each person, a bit for each round
    by_chance: Counter[float] = Counter()  # the same bits, by the chance that two people met in that round
    for number, tables in enumerate(past):
        present = [person for table in tables for person in table]
        pairs = [pair for table in tables for pair in combinations(sorted(table), 2)]
        by_chance[2 * len(pairs) / (len(present) * (len(present) - 1))] += 1 << number
        played.update(dict.fromkeys(present, 1 << number))
        for pair in pairs:
            met[pair] += 1 + MET_LAST_ROUND * (number == len(past) - 1)

    @cache
    def expected(together: int) -> float:
        return sum(chance * (together & rounds).bit_count() for chance, rounds in by_chance.items())

    excess = {(a, b): met.get((a, b), 0) - expected(played[a] & played[b]) for a, b in combinations(sorted(people), 2)}
    least, index = min(excess.values()), {person: at for at, person in enumerate(people)}
    costs = [[0] * len(people) for _ in people]
    for (a, b), times in excess.items():
        costs[index[a]][index[b]] = costs[index[b]][index[a]] = round(A_MEETING_TOO_MANY * (times - least) ** 2)
    return costs


def _costs_of_sizes(people: Sequence[int], sizes: Sequence[int], past: Sequence[Seating]) -> list[list[int]]:
    """For each person at each table. A larger table is harder to win at, so those who have had fewest take them."""
    had: dict[int, float] = defaultdict(float)  # how many more than their share
    for tables in past:
        usual = sum(len(table) ** 2 for table in tables) / sum(map(len, tables))
        for table in tables:
            for person in table:
                had[person] += len(table) - usual
    if min(sizes) == max(sizes):
        return [[0] * len(sizes) for _ in people]
    in_order, larger_seats = sorted(had[person] for person in people), sizes.count(max(sizes)) * max(sizes)
    line = (in_order[larger_seats - 1] + in_order[larger_seats]) / 2

    def cost(person: int, size: int) -> int:
        beyond = had[person] - line if size == max(sizes) else line - had[person]
        return round(A_LARGER_TABLE_TOO_MANY * max(0, beyond) ** 2)

    return [[cost(person, size) for size in sizes] for person in people]


def _search(tables: list[int], costs: list[list[int]], of_a_seat: list[list[int]], dice: Random) -> list[int]:
    """Each person's table. Someone badly seated makes their best swap, even one for the worse, to get out of a rut."""
    everyone, count = range(len(tables)), max(tables) + 1
    cost_at = [list(row) for row in of_a_seat]  # of each person at each table
    for person in everyone:
        for other in everyone:
            cost_at[person][tables[other]] += costs[person][other]
    total = sum(cost_at[person][table] + of_a_seat[person][table] for person, table in enumerate(tables)) // 2
    best, least, rests_until = list(tables), total, [0] * len(tables)

    for step in range(min(MAX_STEPS, SWAPS_WEIGHED // len(tables))):
        if least == 0 or count == 1:
            break
        [one] = dice.choices(everyone, [cost_at[person][tables[person]] for person in everyone])
        here, at = tables[one], cost_at[one]
        swaps = [
            (at[there] - at[here] + cost_at[other][here] - cost_at[other][there] - 2 * costs[one][other], other)
            for other, there in enumerate(tables)
            if there != here and rests_until[other] <= step
        ]
        if not swaps:
            continue
        change = min(swaps)[0]
        other = dice.choice([other for each, other in swaps if each == change])
        there = tables[other]
        for person, row in enumerate(cost_at):
            moved = costs[person][other] - costs[person][one]
            row[here] += moved
            row[there] -= moved
        tables[one], tables[other], total = there, here, total + change
        rests_until[one] = rests_until[other] = step + dice.randint(2, 5)  # or the next step would undo this one
        if total < least:
            best, least = list(tables), total
    return best
