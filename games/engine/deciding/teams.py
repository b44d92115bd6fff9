"""Who is whose partner at a table, where each finishes, and choosing new partners."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from random import Random
from typing import TypeVar

from games.engine.deciding.state import PlayerRow
from games.engine.rules import Options, Position

_Seat = TypeVar("_Seat")
_Person = TypeVar("_Person", bound=Hashable)

SEATINGS_TRIED = 120
JUST_NOW = 1000  # what the last game's partnerships count as, beyond any number of earlier ones
BLOCKED = 100 * JUST_NOW


def in_teams(seats: Sequence[_Seat], teams: int) -> list[list[_Seat]]:
    """Anything that goes by seat, team by team. With no teams, each is alone."""
    step = teams or len(seats)
    return [list(seats[first::step]) for first in range(step)]


def team_with(seat: int, seats: Sequence[_Seat], options: Options) -> list[_Seat]:
    return in_teams(seats, options.teams)[options.team_of(seat)]


def places(players: Sequence[PlayerRow], position: Position) -> list[int]:
    """The winners, the other teams by their shortest hand, whoever ended away, and then whoever resigned."""
    playing, winners = position.playing, position.winners

    def standing(player: PlayerRow) -> tuple[int, int]:
        if player.seat not in playing:
            return 3, 0
        if player.away:
            return 2, 0
        if player.seat in winners:
            return 0, 0
        team = team_with(player.seat, players, position.options)
        return 1, min(len(position.hands[each.seat]) for each in team if each.seat in playing)

    standings = list(map(standing, players))
    return [1 + sum(other < mine for other in standings) for mine in standings]


class Partnerships:
    """How often any two have been partners. Each past round is a list of its teams, and the latest comes last."""

    def __init__(self, past: Sequence[Iterable[Sequence[Hashable]]], blocks: Iterable[Sequence[Hashable]] = ()) -> None:
        self.times = Counter(dict.fromkeys(_pairs(blocks), BLOCKED))
        for number, teams in enumerate(past, 1):
            for pair in _pairs(teams):
                self.times[pair] += JUST_NOW if number == len(past) else 1

    def freshest(self, people: Sequence[_Person], teams: int, dice: Random, bots: int = 0) -> list[_Person]:
        """A seating of those people with the partners that they have had least. `bots` sit after them, as None."""

        def staleness(seating: list[_Person]) -> int:
            return sum(self.times[pair] ** 2 for pair in _pairs(in_teams([*seating, *[None] * bots], teams)))

        return min((dice.sample(people, len(people)) for _ in range(SEATINGS_TRIED)), key=staleness)


def _pairs(teams: Iterable[Sequence[Hashable]]) -> Iterable[frozenset[Hashable]]:
    return (frozenset(pair) for team in teams for pair in combinations(team, 2))
