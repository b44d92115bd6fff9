"""Who sits with whom in a round. It is pure, and takes people as ids."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import NamedTuple

from games.engine.deciding.teams import Partnerships, in_teams
from games.engine.formats.table_settings import TableSettings
from games.engine.rules import Options
from games.engine.rules.options import A_PAIR

Seating = Sequence[Sequence[int]]  # one round's tables

# Costs are squared, so that two small wrongs are better than one large. These are what a wrong of one costs.
A_MEETING_TOO_MANY = 100
A_LARGER_TABLE_TOO_MANY = 3200
BLOCKED = 10**12  # beyond any number of the others
MET_LAST_ROUND = 0.5  # of a meeting, so that it only decides between people who have met as often
SWAPS_WEIGHED = 300_000  # at most, so that a large group is seated in a fraction of a second
MAX_STEPS = 2000


class Seated(NamedTuple):
    """One table of a round. If its people do not divide into its teams, bots sit after them."""

    people: list[int]
    teams: int = 0

    @property
    def bots(self) -> int:
        return Options(teams=self.teams).players_needed(len(self.people)) - len(self.people)

    def partners(self) -> list[list[int | None]]:
        return in_teams([*self.people, *[None] * self.bots], self.teams) if self.teams else []


def next_round(
    people: Sequence[int],
    table: TableSettings,
    past: Sequence[Sequence[Seated]],
    blocks: Collection[tuple[int, int]],
    dice: Random,
) -> list[Seated]:
    """First who meets at each table, and then who are partners there. Having a bot for one takes turns too."""
    meetings = [[each.people for each in tables] for tables in past]
    if not table.rules.options().teams:
        return list(map(Seated, seat(people, table_sizes(len(people), table.seats), meetings, blocks, dice)))
    sizes, teams = zip(*team_tables(len(people), table), strict=True)
    had = Partnerships([[team for each in tables for team in each.partners()] for tables in past], blocks)
    met = map(Seated, seat(people, sizes, meetings, blocks, dice), teams)
    return [each._replace(people=had.freshest(each.people, each.teams, dice, each.bots)) for each in met]


def table_sizes(people: int, seats: int) -> list[int]:
    """As few as fit, as equal as can be, and with nobody alone."""
    tables = min(-(-people // seats), people // 2)
    return [(people + table) // tables for table in reversed(range(tables))]


def team_tables(people: int, table: TableSettings) -> list[tuple[int, int]]:
    """The people and the teams of each table. There are as few tables as fit, and then as few bots, evenly spread.

    A table of pairs has as many as it needs. Larger teams keep their number, and may be smaller than the seats allow.
    """
    teams, in_pairs = table.rules.options().teams, table.is_in_pairs
    # A table grows by a pair, or by one for each team. `least` and `most` count such steps.
    step, least, most = (A_PAIR, 2, teams) if in_pairs else (teams, A_PAIR, table.seats // teams)
    tables = math.ceil(people / (step * most))
    steps = max(math.ceil(people / step), tables * least)
    sizes = [step * ((steps + each) // tables) for each in reversed(range(tables))]
    bots = sum(sizes) - people
    return [(size - (bots + each) // tables, size // A_PAIR if in_pairs else teams) for each, size in enumerate(sizes)]


def seat(
    people: Sequence[int],
    sizes: Sequence[int],
    past: Sequence[Seating],
    blocks: Iterable[tuple[int, int]],
    dice: Random,
) -> list[list[int]]:
    """Everyone is measured against their fair share of the rounds that they played, so a newcomer starts level."""
    people = dice.sample(people, len(people))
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
