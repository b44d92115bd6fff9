"""Fits the two networks.

Who won says little about any one move, so `open` learns mostly from its own opinion a few moves later, by TD(λ).
`seen` then learns from `open` how the moves of one choice differ, in which the luck of the deal cancels out.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy

import numpy as np

from games.engine.odds.model import Network
from games.engine.training.self_play import Array, Samples

UNITS = 32
# The λ of each pass. The first trust the result, since the network knows nothing yet.
PASSES_OPEN = (1, 0.9, 0.85, 0.8, 0.8, 0.75, 0.75, 0.7, 0.7, 0.7, 0.7, 0.7)
PASSES_SEEN = 20
PASSES = len(PASSES_OPEN) + PASSES_SEEN
BATCH = 512
FIRST_RATE, LAST_RATE = 3e-3, 3e-5
WEIGHT_OF_DIFFERENCES = 30  # against that of the chances themselves
DIGITS = 4


class Learner:
    """A `Network` as arrays, which Adam moves."""

    def __init__(self, traits: int, dice: np.random.Generator) -> None:
        weights = [dice.normal(0, traits**-0.5, (traits, UNITS)), np.zeros(UNITS), dice.normal(0, 0.1, UNITS)]
        self.weights: list[Array] = [each.astype(np.float32) for each in (*weights, np.zeros(traits))]
        self.means, self.squares = ([np.zeros_like(each) for each in self.weights] for _ in range(2))

    def _forward(self, tables: Array) -> tuple[Array, Array, Array]:
        hidden, biases, output, direct = self.weights
        rows = tables.reshape(-1, tables.shape[-1]).astype(np.float32)
        active = np.maximum(rows @ hidden + biases, 0)
        scores = (active @ output + rows @ direct).reshape(tables.shape[:2])
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return rows, active, odds / odds.sum(1, keepdims=True)

    def chances(self, tables: Array) -> Array:
        """That each seat is the one to go out."""
        return np.concatenate([self._forward(part)[2] for part in np.array_split(tables, len(tables) // 4096 + 1)])

    def learn(self, tables: Array, slope: Callable[[Array], Array], rate: float) -> None:
        """`slope` gives, from the chances, that of the loss against each score."""
        rows, active, chances = self._forward(tables)
        by_score = slope(chances).reshape(-1).astype(np.float32) / BATCH
        by_unit = np.outer(by_score, self.weights[2]) * (active > 0)
        slopes = (rows.T @ by_unit, by_unit.sum(0), by_score @ active, by_score @ rows)
        for weights, mean, square, each in zip(self.weights, self.means, self.squares, slopes, strict=True):
            mean += 0.1 * (each - mean)
            square += 0.001 * (each**2 - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-7)

    def network(self) -> Network:
        hidden, *others = (each.astype(float).round(DIGITS) for each in self.weights)
        return Network(hidden.T.tolist(), *(each.tolist() for each in others))


def fit(samples: list[Samples], after_a_pass: Callable[[], object]) -> dict[str, Network]:
    dice = np.random.default_rng(0)
    teacher = Learner(samples[0].tables.shape[-1], dice)
    for number, trust in enumerate(PASSES_OPEN):
        _learn_to_foresee(teacher, samples, trust, _rate(number, len(PASSES_OPEN)), dice)
        after_a_pass()
    pupil, samples = deepcopy(teacher), [each for each in samples if len(each.choices)]
    answers = [teacher.chances(each.true) for each in samples]
    for number in range(PASSES_SEEN):
        _learn_to_choose(pupil, samples, answers, _rate(number, PASSES_SEEN), dice)
        after_a_pass()
    return {"open": teacher.network(), "seen": pupil.network()}


def _rate(number: int, passes: int) -> float:
    return LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - number / (passes - 1)) ** 2


def _batches(lengths: list[int], dice: np.random.Generator) -> Iterator[tuple[int, slice]]:
    """In a random order, each with the place of its samples in the list."""
    starts = [(which, start) for which, length in enumerate(lengths) for start in range(0, length, BATCH)]
    for place in dice.permutation(len(starts)):
        which, start = starts[place]
        yield which, slice(start, start + BATCH)


def _learn_to_foresee(
    learner: Learner, samples: list[Samples], trust: float, rate: float, dice: np.random.Generator
) -> None:
    targets = [_returns(each, learner.chances(each.tables), trust) for each in samples]
    orders = [dice.permutation(len(each.tables)) for each in samples]
    for which, part in _batches(list(map(len, orders)), dice):
        chosen = orders[which][part]
        learner.learn(samples[which].tables[chosen], targets[which][chosen].__rsub__, rate)


def _returns(samples: Samples, chances: Array, trust: float) -> Array:
    """For each table, the later chances and at last the result, each step weighing `trust` times the one before."""
    returns: Array = np.eye(chances.shape[1], dtype=np.float32)[samples.winners]
    places = np.flatnonzero(samples.to_go == 0)
    while len(places := places[(places > 0) & (samples.to_go[places - 1] > 0)] - 1):
        returns[places] = trust * returns[places + 1] + (1 - trust) * chances[places + 1]
    return returns


def _learn_to_choose(
    learner: Learner, samples: list[Samples], answers: list[Array], rate: float, dice: np.random.Generator
) -> None:
    for which, part in _batches(list(map(len, answers)), dice):
        each = samples[which]
        learner.learn(
            each.seen[part], _slope_of_a_choice(answers[which][part], each.teams[part], each.choices[part]), rate
        )


def _slope_of_a_choice(answers: Array, teams: Array, choices: Array) -> Callable[[Array], Array]:
    groups = np.unique(choices, return_inverse=True)[1]

    def slope(chances: Array) -> Array:
        mine = (chances * teams).sum(1)
        error = mine - (answers * teams).sum(1)
        error -= (np.bincount(groups, error) / np.bincount(groups))[groups]
        of_differences: Array = error[:, None] * chances * (teams - mine[:, None])
        return WEIGHT_OF_DIFFERENCES * of_differences + (chances - answers)  # type: ignore[no-any-return]

    return slope
