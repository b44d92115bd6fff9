"""Two networks of one hidden layer, which give each seat a score. A seat's chance is its share of those.

`open` is shown every hand, and draws a review's graph. `seen` is shown what one seat knows, and judges its choices.
"""

import json
import math
from functools import cache
from importlib.resources import files
from operator import mul
from typing import Literal, NamedTuple

from games.engine.odds.traits import Knowledge, Row, traits_of
from games.engine.rules import Position

Name = Literal["open", "seen"]

WEIGHTS = files(__package__) / "weights.json"


class Network(NamedTuple):
    hidden: list[Row]  # for each unit, a weight for each trait
    biases: Row
    output: Row
    direct: Row  # from the traits straight to the score

    def score(self, traits: Row) -> float:
        score: float = sum(map(mul, self.direct, traits))
        for weights, bias, output in zip(self.hidden, self.biases, self.output, strict=True):
            if (active := sum(map(mul, weights, traits), bias)) > 0:
                score += output * active
        return score

    def chances(self, position: Position, knowledge: Knowledge) -> list[float]:
        """By seat. Partners have the same one, which is their team's."""
        seats = range(len(position.hands))
        if position.winner is not None:
            return [float(seat in position.winners) for seat in seats]
        scores = {seat: self.score(list(map(float, row))) for seat, row in traits_of(position, knowledge).items()}
        highest, by_team = max(scores.values()), [0.0 for _ in seats]
        for seat, score in scores.items():
            by_team[position.options.team_of(seat)] += math.exp(score - highest)
        return [by_team[position.options.team_of(seat)] / sum(by_team) if seat in scores else 0.0 for seat in seats]


@cache
def network(name: Name) -> Network:
    return Network(**json.loads(WEIGHTS.read_text())[name])


def chances(position: Position) -> list[float]:
    """For someone who sees every hand, but not the order of the draw pile."""
    return network("open").chances(position, Knowledge.of_every_hand(position))
