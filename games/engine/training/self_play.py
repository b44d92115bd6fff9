"""Bots' games at tables of every kind, as arrays to learn from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine import bots, rules
from games.engine.odds import advice
from games.engine.odds.traits import Knowledge, Row, traits_of
from games.engine.rules import MAX_PLAYERS, PRESETS, Options, Position
from games.engine.rules.options import A_PAIR, MAX_TEAMS, SWITCHES
from games.engine.rules.position import ON_TURN
from games.engine.simulation import DEALER, play, seed_of
from games.engine.timing import PACES

Array = NDArray[Any]

# How often each is drawn.
PLAYERS = {2: 20, 3: 12, 4: 50, 5: 5, 6: 6, 7: 2, 8: 2, 9: 1, 10: 2}
LEVELS: dict[bots.Level, int] = {"easy": 1, "normal": 6, "hard": 3}
CLASSIC, WITH_CHANGES, IN_TEAMS = 0.2, 0.12, 0.2


class Samples(NamedTuple):
    """Of games with one number of players. A table is an array of traits by seat."""

    tables: Array  # the positions of each game in order, with every hand open
    to_go: Array  # for each, how many more of them its game has
    winners: Array  # and who won it
    # One entry for each move that a seat could have chosen:
    choices: Array  # the number of the choice that it belongs to
    seen: Array  # the table after it, as that seat could foresee it
    true: Array  # and as it would really have been
    teams: Array  # whether each seat is in the chooser's team


def table_for(dice: Random) -> tuple[int, Options]:
    [players] = dice.choices(list(PLAYERS), list(PLAYERS.values()))
    options = PRESETS["classic" if dice.random() < CLASSIC else "brazilian"]
    changes: dict[str, Any] = {}
    if dice.random() < WITH_CHANGES:
        changes = {name: not getattr(options, name) for name in dice.sample(SWITCHES, dice.randint(1, 4))}
        changes["decks"] = dice.randint(1, 2)
    teams = [teams for teams in range(2, MAX_TEAMS + 1) if not players % teams and players >= teams * A_PAIR]
    if teams and dice.random() < IN_TEAMS * (1 + players / MAX_PLAYERS):
        changes |= {"teams": dice.choice(teams), "open_partners": dice.random() < 0.4}
    return players, replace(options, **changes)


def one_game(match_seed: str, number: int) -> Samples:
    seed = seed_of(match_seed, number)
    dice = Random(seed)
    players, options = table_for(dice)
    reflexes, chooser = bots.LEVELS["normal"].reflexes, dice.randrange(players)
    levels = dice.choices(list(LEVELS), list(LEVELS.values()), k=players)
    seats = [replace(bots.LEVELS[level], reflexes=reflexes) for level in levels]
    seats[chooser] = replace(bots.LEVELS["hard"], reflexes=reflexes)

    position, memory = rules.deal(players, options, seed, DEALER), bots.BLANK
    tables, choices, seen, true = [_open(position)], list[int](), list[list[Row]](), list[list[Row]]()
    for step in play(seed, seats, options, PACES["live"]):
        if step.move.seat == chooser and step.move.do in ON_TURN:
            for foreseen, real in _each_move(position, chooser, memory):
                choices.append(len(tables))
                seen.append(foreseen)
                true.append(real)
        if step.position.winner is None and (position.slaps is None or step.position.slaps is None):
            tables.append(_open(step.position))
        position, memory = step.position, step.memories[chooser]
    team = [options.team_of(seat) == options.team_of(chooser) for seat in range(players)]
    shape = (-1, players, len(tables[0][0]))
    return Samples(
        np.array(tables, np.float16),
        np.arange(len(tables))[::-1],
        np.full(len(tables), position.winner),
        np.array(choices, np.int64) + (number << 20),
        np.array(seen, np.float16).reshape(shape),
        np.array(true, np.float16).reshape(shape),
        np.tile(team, (len(choices), 1)),
    )


def _each_move(position: Position, seat: int, memory: bots.Memory) -> list[tuple[list[Row], list[Row]]]:
    """Nothing, where there is no choice or the game could end there."""
    sight = rules.see(position, seat)
    moves = [move for move in advice.choices(sight) if not advice.is_a_free_draw(move, sight)]
    real = [rules.apply(position, move._replace(uno=True))[0] for move in moves] if len(moves) > 1 else []
    if not real or any(after.winner is not None for after in real):
        return []
    table = advice.Imagined(sight, memory)
    return [(_by_seat(*table.after(move)), _open(after)) for move, after in zip(moves, real, strict=True)]


def _open(position: Position) -> list[Row]:
    return _by_seat(position, Knowledge.of_every_hand(position))


def _by_seat(position: Position, knowledge: Knowledge) -> list[Row]:
    return [row for _, row in sorted(traits_of(position, knowledge).items())]


def joined(games: Iterable[Samples]) -> list[Samples]:
    by_players = defaultdict(list)
    for game in games:
        by_players[game.tables.shape[1]].append(game)
    return [Samples(*map(np.concatenate, zip(*by_players.pop(size), strict=True))) for size in sorted(by_players)]
