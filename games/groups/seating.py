"""Who sits with whom in a round. It is pure, and takes people as ids."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

BLOCKED = 10**9  # the cost of seating a blocked pair together, beyond that of any number of meetings
SWAPS_WEIGHED = 300_000  # at most, so that a large group is seated in a fraction of a second
MOST_STEPS = 2000


def table_sizes(people: int, seats: int) -> list[int]:
    """As few as fit, as equal as can be, and with nobody alone."""
    tables = min(-(-people // seats), people // 2)
    return [(people + table) // tables for table in reversed(range(tables))]


def seat(
    people: Sequence[int], seats: int, past: Iterable[Sequence[int]], blocks: Iterable[tuple[int, int]], dice: Random
) -> list[list[int]]:
    """`past` has the people of each earlier table."""
    people = dice.sample(people, len(people))
    index = {person: at for at, person in enumerate(people)}
    costs = [[0] * len(people) for _ in people]
    met = Counter(pair for table in past for pair in combinations(sorted(set(table) & index.keys()), 2))
    # Squared, so that two second meetings are better than one third.
    for (one, other), cost in [
        *((pair, times**2) for pair, times in met.items()),
        *((pair, BLOCKED) for pair in blocks),
    ]:
        if one in index and other in index:
            costs[index[one]][index[other]] = costs[index[other]][index[one]] = cost
    sizes = table_sizes(len(people), seats)
    tables = _search([table for table, size in enumerate(sizes) for _ in range(size)], costs, dice)
    return [[person for person in people if tables[index[person]] == table] for table in range(len(sizes))]


def _search(tables: list[int], costs: list[list[int]], dice: Random) -> list[int]:
    """Each person's table. Someone badly seated makes their best swap, even one for the worse, to get out of a rut."""
    everyone, count = range(len(tables)), max(tables) + 1
    cost_at = [[0] * count for _ in everyone]  # of each person at each table
    for person in everyone:
        for other in everyone:
            cost_at[person][tables[other]] += costs[person][other]
    total = sum(cost_at[person][tables[person]] for person in everyone) // 2
    best, least, rests_until = list(tables), total, [0] * len(tables)

    for step in range(min(MOST_STEPS, SWAPS_WEIGHED // len(tables))):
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
