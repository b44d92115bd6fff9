"""The rules and the bots, with no site."""

import gc
import random
import time
from dataclasses import replace
from functools import partial
from statistics import median

from games.engine import bots, rules
from games.engine.simulation import play
from games.engine.timing import PACES
from tests.bench.report import heading, in_turn, percentile, ratio, row, spread

PLAYERS = 4


def steps_a_second(play_one, seconds):
    """Of CPU time, in whole games with their deals."""
    dice, steps, start = random.Random(0), 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        steps += play_one(dice)
    return steps / spent


def our_game(dice):
    """With every house rule on. Each step lists one seat's legal moves, and makes one of them."""
    position, steps = rules.deal(PLAYERS, rules.Options(), dice.randbytes(32).hex(), 0), 0
    while position.winner is None:
        seat = position.turn if position.slaps is None else len(position.slaps)
        position, _ = rules.apply(position, dice.choice(rules.legal_moves(position, seat)))
        steps += 1
    return steps


def their_game(reset, step, is_over, dice):
    (state, _), steps = reset(), 0
    while not is_over():
        state, _ = step(dice.choice(list(state["legal_actions"])))
        steps += 1
    return steps


def rules_alone(postgres, size):
    import rlcard
    from rlcard.games.uno.game import UnoGame

    env, game = rlcard.make("uno", {"seed": 0}), UnoGame(num_players=PLAYERS)
    env.game.configure({"game_num_players": PLAYERS})
    players = {
        "ours": our_game,
        "rlcard's env": partial(their_game, env.reset, env.step, env.is_over),
        "its bare game": partial(their_game, game.init_game, game.step, game.is_over),
    }
    rates = in_turn(size(5, 1), {name: partial(steps_a_second, one, size(2, 0.1)) for name, one in players.items()})
    heading("The rules alone, in random play")
    row("", *rates)
    row("steps per CPU second", *map(median, rates.values()))
    row("  least to most", *map(spread, rates.values()))
    row("  ours to theirs", *(ratio(rates["ours"], values) for values in rates.values()))


def bot_thinking(postgres, size):
    hard, times = bots.LEVELS["hard"], []

    def timed(*arguments):
        start = time.perf_counter()
        weights = hard.weigh(*arguments)
        times.append(1000 * (time.perf_counter() - start))
        return weights

    gc.freeze()  # as a server does, or a choice would be charged for collecting what other benchmarks left
    heading("A hard bot's choice among two moves or more")
    row("", "timed", "median ms", "p99", "slowest")
    for players, decks in [(4, 1), (10, 2)]:
        times.clear()
        for number in range(size(300, 1)):
            list(
                play(f"{number:064}", [replace(hard, weigh=timed)] * players, rules.Options(decks=decks), PACES["live"])
            )
        row(f"{players} players, decks: {decks}", len(times), median(times), percentile(times, 0.99), max(times))
