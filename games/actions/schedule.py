"""What a table does next if nobody acts: a window closes, a turn times out, or a bot moves."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from games import bots, rules
from games.actions.table import Table


class Due(NamedTuple):
    at: datetime
    happen: Callable[[], None]


def next_due(table: Table) -> Due | None:
    return min(_coming(table), key=lambda due: due.at, default=None)


def _coming(table: Table) -> Iterator[Due]:
    if not table.in_play:
        return
    yield Due(table.dealt.clock.ends_at, partial(_run_out, table))
    for player in table.players:
        if player.level:
            sight = rules.see(table.dealt.position, player.seat)
            if plan := bots.plan(sight, table.dealt.clock, player.level, table.game.seed):
                yield Due(plan.at, partial(table.make, plan.move))


def _run_out(table: Table) -> None:
    clock, turn = table.dealt.clock, table.dealt.position.turn
    assert turn is not None
    match clock.phase:
        case "turn":
            table.make(rules.Move("timeout", turn))
        case "slap":
            table.make(rules.Move("close"))
        case "cut":
            table.set_clock(clock.start_turn(table.game.limits, table.now))
