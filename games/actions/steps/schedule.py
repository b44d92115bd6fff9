"""What a table does next if nobody acts."""

from collections.abc import Iterator
from functools import partial

from games import bots, rules
from games.actions.steps import absence, orders, pauses, reflex
from games.actions.steps.table import Due, Table
from games.models import Game


def next_due(table: Table) -> Due | None:
    """Of things due at one moment, the first listed: so a standing cut beats the end of its window."""
    return min(_coming(table), key=lambda due: due.at, default=None)


def _coming(table: Table) -> Iterator[Due]:
    if table.game.status == Game.Status.WAITING:
        yield Due(table.game.expires_at, partial(table.end, Game.Status.ABANDONED))
    elif table.in_play:
        yield from _moves_made_for_players(table)
        yield from reflex.coming(table)
        yield Due(table.dealt.clock.ends_at, partial(_run_out, table))
    elif table.snapshot and table.snapshot.pause and table.snapshot.pause.ends_at:
        yield Due(table.snapshot.pause.ends_at, partial(_end_pause, table))


def _moves_made_for_players(table: Table) -> Iterator[Due]:
    for player in table.players:
        if level := player.level or (bots.STAND_IN if player.away else None):
            sight = rules.see(table.dealt.position, player.seat)
            memory = table.dealt.memories.get(player.seat, bots.BLANK)
            if plan := bots.Bot(bots.LEVELS[level], sight, memory, table.dealt.clock, table.game.seed).plan():
                yield Due(plan.at, partial(_follow, table, plan))
        elif table.over_days and player.user:
            yield from orders.coming(table, player)


def _follow(table: Table, plan: bots.Plan) -> None:
    table.make(plan.decide())


def _run_out(table: Table) -> None:
    match table.dealt.clock.phase:
        case "turn":
            absence.time_out(table)
        case "slap" | "reflex":
            table.make(rules.Move("close"))
        case "cut":
            table.set_clock(table.dealt.clock.start_turn(table.game.limits, table.now))


def _end_pause(table: Table) -> None:
    if table.dealt.pause and table.dealt.pause.by == "host":
        pauses.resume(table)
        table.note("pause_over")
    else:
        table.end(Game.Status.ABANDONED)
