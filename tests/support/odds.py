"""Fresh games, and how well chances foretold them."""

import math
from dataclasses import replace
from random import Random

from games.engine import bots, rules
from games.engine.formats.records import Step
from games.engine.odds import model
from games.engine.review import Played
from games.engine.simulation import DEALER, play, seed_of
from games.engine.timing import PACES


def bots_of(level, players):
    return [replace(bots.LEVELS[level], reflexes=bots.LEVELS["normal"].reflexes)] * players


def fresh_game(number, players=4, options=rules.PRESETS["brazilian"], level="normal"):
    seed = seed_of(f"never trained on {players} {options} {level}", number)
    played = Played(position := rules.deal(players, options, seed, DEALER), [])
    for step in play(seed, bots_of(level, players), options, PACES["live"]):
        played.steps.append(Step(position, step.move, *rules.apply(position, step.move)))
        position = step.position
    return played


def forecasts(played, every=1):
    """For each seat at those positions: its chance, whether it won, its team's hand sizes, and all the sizes."""
    winners, team_of = played.steps[-1].after.winners, played.opening.options.team_of
    for step in played.steps[Random(len(played.steps)).randrange(every) :: every]:
        sizes = list(map(len, step.before.hands))
        for seat, chance in enumerate(model.chances(step.before)):
            yield (
                chance,
                seat in winners,
                [size for at, size in enumerate(sizes) if team_of(at) == team_of(seat)],
                sizes,
            )


def gaps_by_tenth(rows):
    """How far the share that won is from the mean chance, and how many rows say so."""
    tenths = [[row for row in rows if min(int(10 * row[0]), 9) == tenth] for tenth in range(10)]
    return [(sum(won - chance for chance, won, *_ in tenth) / len(tenth), len(tenth)) for tenth in tenths if tenth]


def brier(rows):
    return sum((chance - won) ** 2 for chance, won, *_ in rows) / len(rows)


def brier_of_a_count(rows):
    """The best of several ways to go by the number of cards alone, chosen on these very games."""
    ways = [lambda size, power=power: size**-power for power in (0.5, 0.75, 1, 1.25, 1.5)]
    ways += [lambda size, rate=rate: math.exp(-rate * size) for rate in (0.1, 0.2, 0.3, 0.4)]
    return min(
        brier([(sum(map(way, mine)) / sum(map(way, sizes)), won) for _, won, mine, sizes in rows]) for way in ways
    )


def played_out(position, move, seed):
    """Whether the move's player wins, if the draw pile is shuffled and `normal` bots play on."""
    pile = rules.cards.shuffled(position.draw_pile, seed, 0)
    start = rules.apply(replace(position, draw_pile=pile, seed=seed), move._replace(uno=True))[0]
    if start.winner is None:
        *_, last = play(seed, bots_of("normal", len(start.hands)), start.options, PACES["live"], start)
        start = last.position
    return move.seat in start.winners
