"""The model of the chance to win, on games that it was not trained on. `docs/review.md` has the figures."""

import time
from dataclasses import replace
from itertools import count, islice
from multiprocessing import Pool
from statistics import fmean, median

from games.engine import review
from games.engine.formats.moves import RecordedMove
from games.engine.rules import PRESETS
from games.engine.simulation import seed_of
from games.management.commands.simulate import mean
from tests.bench.report import heading, row
from tests.support import odds

BRAZILIAN, CLASSIC = PRESETS.values()
TABLES = {
    "2 players": (2, BRAZILIAN),
    "4 players": (4, BRAZILIAN),
    "4, Classic": (4, CLASSIC),
    "4, in pairs": (4, replace(BRAZILIAN, teams=2)),
    "4, playing at random": (4, BRAZILIAN, "easy"),
    "6, in three pairs": (6, replace(BRAZILIAN, teams=3)),
    "10 players": (10, BRAZILIAN),
}
PLAYOUTS = 20


def forecasts(number, table):
    return list(odds.forecasts(odds.fresh_game(number, *table), every=2))


def chances(postgres, size):
    heading("The chances, at every other move")
    row("", "worst tenth", "Brier score", "of a count", "review, median s", "slowest")
    for name, table in TABLES.items():
        with Pool() as pool:
            games = pool.starmap(forecasts, [(number, table) for number in range(size(2000, 1))])
        rows, seconds = [each for game in games for each in game], []
        for number in range(size(50, 1)):
            played, start = odds.fresh_game(number, *table), time.process_time()
            review.review(played)
            seconds.append(time.process_time() - start)
        worst = max(abs(gap) for gap, _ in odds.gaps_by_tenth(rows))
        row(name, worst, f"{odds.brier(rows):.4f}", f"{odds.brier_of_a_count(rows):.4f}", median(seconds), max(seconds))


def played_out(position, made, better, number):
    seeds = [seed_of(f"playout {number}", each) for each in range(PLAYOUTS)]
    return fmean(odds.played_out(position, better, seed) - odds.played_out(position, made, seed) for seed in seeds)


def mistakes(postgres, size):
    heading(f"Mistakes in games of four, each played out {PLAYOUTS} times with its better move and with its own")
    row("", "choices a seat", "seats with none", "said to cost", "cost")
    for name, table in {"normal": (4, BRAZILIAN), "at random": (4, BRAZILIAN, "easy"), "Classic": (4, CLASSIC)}.items():
        choices, erred = [], []

        def found(table=table, choices=choices, erred=erred):
            for played in (odds.fresh_game(number, *table) for number in count()):
                judged = review.judgement(played)
                choices += judged["choices"]
                erred.append(len({each["seat"] for each in judged["mistakes"]}))
                yield from ((played.steps[each["move"] - 1], each) for each in judged["mistakes"])

        cases = list(islice(found(), size(400, 1)))
        jobs = [
            (step.before, step.move, RecordedMove(**each["better"]).move(), number)
            for number, (step, each) in enumerate(cases)
        ]
        with Pool() as pool:
            costs = [100 * cost for cost in pool.starmap(played_out, jobs)]
        said = fmean(100 * each["loss"] for _, each in cases)
        row(name, fmean(choices), f"{1 - sum(erred) / len(choices):.0%}", said, str(mean(costs)))
