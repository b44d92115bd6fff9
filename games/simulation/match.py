"""Many games between the same bots."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from multiprocessing.pool import Pool
from typing import NamedTuple

from games import bots, rules
from games.formats.moves import logged
from games.formats.records import export
from games.simulation.game import DEALER, START, play
from games.timing import PACES

GAMES_IN_A_BATCH = 20


def seed_of(match_seed: str, number: int) -> str:
    return sha256(f"{match_seed} {number}".encode(errors="backslashreplace")).hexdigest()


class Played(NamedTuple):
    winner: bots.Level
    moves: int
    turns: int
    seconds: float
    record: str


@dataclass(frozen=True)
class Match:
    levels: tuple[bots.Level, ...]
    seed: str
    options: rules.Options
    equal_reflexes: bool

    def play(self, games: int, pool: Pool | None = None) -> Iterator[Played]:
        """In order, and the same whether or not a pool shares the work."""
        return pool.imap(self.game, range(games), GAMES_IN_A_BATCH) if pool else map(self.game, range(games))

    def game(self, number: int) -> Played:
        """Everyone moves on one seat after each game, so that no level keeps the first move."""
        shift = number % len(self.levels)
        levels = self.levels[shift:] + self.levels[:shift]
        seed = seed_of(self.seed, number)
        steps = list(play(seed, [self._temper(level) for level in levels], self.options, PACES["live"]))
        winner = steps[-1].position.winner
        assert winner is not None
        names = [f"{name} ({level})" for name, level in zip(bots.NAMES, levels, strict=False)]
        return Played(
            winner=levels[winner],
            moves=len(steps),
            turns=sum(step.move.do in ("play", "draw") for step in steps),
            seconds=(steps[-1].at - START).total_seconds(),
            record=json.dumps(export(names, self.options, seed, DEALER, (logged(step.move) for step in steps))),
        )

    def _temper(self, level: bots.Level) -> bots.Temper:
        temper = bots.LEVELS[level]
        return replace(temper, reflexes=bots.LEVELS["normal"].reflexes) if self.equal_reflexes else temper
