"""Plans and standing orders: what a player of a `days` game has asked to be done while they are not present."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from games import rules
from games.deciding import plans
from games.deciding.state import PlayerRow, last_heartbeat
from games.deciding.table import Table
from games.rules.moves import ON_TURN
from games.timing.clock import CATCH_GRACE_AFTER_A_SWAP

# Long enough for those watching to follow a run of such moves. It is the same for a plan, or it would give one away.
FORCED_MOVE_WAIT = timedelta(seconds=1)


class Order(NamedTuple):
    at: datetime
    move: rules.Move
    entry: int | None = None  # its place in the plan, if it is from there


def pending(table: Table, player: PlayerRow) -> Iterator[Order]:
    """The moves that their plan and their orders would make."""
    assert player.user is not None
    clock, position = table.dealt.clock, table.dealt.position
    legal = rules.legal_moves(position, player.seat)
    gone_from = player.user.present_until or table.game.created_at

    if player.order_uno and player.seat in clock.swapped_onto:
        swapped_at = clock.catchable_from[player.seat] - CATCH_GRACE_AFTER_A_SWAP
        yield Order(max(swapped_at, gone_from), rules.Move("uno", player.seat))

    cuts = [move for move in legal if move.do == "cut" and move.swap is None]
    may_cut = cuts and (clock.phase == "cut" or not table.game.limits.cut_seconds)
    if player.order_cut and may_cut and clock.cuttable_from and not _has_looked(player, clock.cuttable_from):
        window_closes = clock.ends_at if clock.phase == "cut" else clock.cuttable_from
        yield Order(window_closes, max(cuts, key=lambda cut: cut.copies)._replace(uno=True))

    if clock.phase == "turn" and player is table.on_turn:
        at = max(clock.started_at + FORCED_MOVE_WAIT, gone_from)
        if planned := plans.next_play(player.plan, position, player.seat):
            yield Order(at, planned[1], planned[0])
        elif player.order_forced and (move := _forced(legal, position)):
            yield Order(at, move._replace(uno=move.lands_a_card))


def carry_out(table: Table, move: rules.Move, entry: int | None) -> None:
    if entry is not None:
        player = table.players[move.seat]
        player.plan = plans.without(player.plan, entry)
    table.make(move, planned=entry is not None)


def _has_looked(player: PlayerRow, since: datetime) -> bool:
    """Presence outlasts a visit by 30 s, so it will not do. The table's page answers a chance to cut at once."""
    if player.page_heard_at:
        return player.page_heard_at > since
    heard = last_heartbeat(player.user) if player.user else None
    return heard is not None and heard >= since


def _forced(legal: list[rules.Move], position: rules.Position) -> rules.Move | None:
    # Cutting with a card that could also be played is the same choice under another name.
    moves = (move._replace(do="play") if move.do == "cut" else move for move in legal)
    choices = list(dict.fromkeys(move for move in moves if move.do in ON_TURN))
    is_last_card = choices and len(position.hands[choices[0].seat]) == 1 and choices[0].lands_a_card
    if is_last_card and not position.options.free_draw:
        return choices[0]  # a last card wins, whatever its colour or swap
    return choices[0] if len(choices) == 1 else None
