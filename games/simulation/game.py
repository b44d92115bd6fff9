from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from games import bots, rules
from games.deciding.state import State
from games.deciding.table import Table
from games.deciding.timers import next_timer
from games.simulation.rows import SimulatedGame, SimulatedPlayer
from games.timing import Clock, Limits

START = datetime(2000, 1, 1, tzinfo=UTC)
DEALER = 0


class Step(NamedTuple):
    move: rules.Move
    at: datetime
    clock: Clock  # that the move was made under
    position: rules.Position  # after it
    memories: dict[int, bots.Memory]


def play(seed: str, tempers: Sequence[bots.Temper], options: rules.Options, limits: Limits) -> Iterator[Step]:
    """One game, as those bots play it at a table of the site, on a clock that skips to each timer."""
    players = [SimulatedPlayer(seat, temper) for seat, temper in enumerate(tempers)]
    table = Table(State(SimulatedGame(options, limits, START), players, None), START)
    table.begin(seed, DEALER)
    while timer := next_timer(table):
        clock, table.now = table.dealt.clock, max(table.now, timer.at)
        timer.fire(table)
        if table.effects.moves:
            yield Step(table.effects.moves.pop().move, table.now, clock, table.dealt.position, table.dealt.memories)
