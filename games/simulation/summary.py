"""What a match adds up to, with 95% intervals."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.bots import Level
from games.simulation.match import Played
from games.simulation.visits import Visited

Z = statistics.NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    margin: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ± {self.margin:.1f}" if math.isfinite(self.margin) else f"{self.value:.1f}"


class Summary:
    def __init__(self) -> None:
        self.wins: Counter[Level] = Counter()
        self.moves: list[float] = []
        self.turns: list[float] = []
        self.seconds: list[float] = []

    def add(self, played: Played) -> None:
        self.wins[played.winner] += 1
        self.moves.append(played.moves)
        self.turns.append(played.turns)
        self.seconds.append(played.seconds)

    def lines(self, levels: Sequence[Level]) -> Iterator[str]:
        games = self.wins.total()
        yield f"{'Level':8}{'Seats':>6}{'Wins':>9}{'Share':>8}{'95% interval':>18}{'Par':>8}"
        for level, seats in Counter(levels).items():
            wins = self.wins[level]
            low, high = wilson(wins, games)
            interval = f"{low:.1%} to {high:.1%}"
            yield f"{level:8}{seats:6}{wins:9,}{wins / games:8.1%}{interval:>18}{seats / len(levels):8.1%}"
        yield ""
        yield f"A game takes {mean(self.moves)} moves, of which {mean(self.turns)} are plays and draws on turn."
        yield f"At the bots' pace that is {mean(self.seconds)} seconds."


def comparison(usual: Summary, changed: dict[str, Summary]) -> Iterator[str]:
    width = max(18, *map(len, changed))
    yield f"{'Rules':{width}}{'Turns':>14}{'Seconds':>14}{'Change in turns, %':>21}"
    yield f"{'as above':{width}}{mean(usual.turns)!s:>14}{mean(usual.seconds)!s:>14}"
    for name, summary in changed.items():
        change = _change(usual.turns, summary.turns)
        signed = f"{'+' * (change.value >= 0)}{change}"
        yield f"{name:{width}}{mean(summary.turns)!s:>14}{mean(summary.seconds)!s:>14}{signed:>21}"


def over_days(runs: dict[str, list[Visited]]) -> Iterator[str]:
    """Each way to play against the first."""
    yield f"{'Played with':26}{'Days':>12}{'To the first':>14}{'Visits':>13}{'Slaps by lot':>14}"
    first = mean([game.days for game in next(iter(runs.values()))])
    for name, games in runs.items():
        days, visits = mean([game.days for game in games]), mean([game.visits for game in games])
        by_lot = sum(game.by_lot for game in games) / max(1, sum(game.slaps for game in games))
        yield f"{name:26}{days!s:>12}{days.value / first.value:14.2f}{visits!s:>13}{by_lot:14.0%}"


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Unlike the plain interval, it stays honest for few games and for shares near 0 or 1."""
    middle = (wins + Z**2 / 2) / (games + Z**2)
    margin = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4) / (games + Z**2)
    return max(middle - margin, 0), min(middle + margin, 1)


def mean(values: Sequence[float]) -> Estimate:
    spread = statistics.stdev(values) if len(values) > 1 else math.inf
    return Estimate(statistics.fmean(values), Z * spread / math.sqrt(len(values)))


def _change(before: Sequence[float], after: Sequence[float]) -> Estimate:
    """In percent. Both are in the order of the same seeds, so games are compared in pairs."""
    percent = statistics.fmean(before) / 100
    return mean([(new - old) / percent for old, new in zip(before, after, strict=True)])
