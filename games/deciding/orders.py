"""Standing orders: what a player of a `days` game has asked to be done while they are not present."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from games import rules
from games.deciding.state import PlayerRow
from games.deciding.table import Table
from games.timing.clock import CATCH_GRACE_AFTER_A_SWAP

# Long enough for those watching to follow a run of forced moves.
FORCED_MOVE_WAIT = timedelta(seconds=1)


def pending(table: Table, player: PlayerRow) -> Iterator[tuple[datetime, rules.Move]]:
    """The moves that their orders would make, and when."""
    assert player.user is not None
    clock = table.dealt.clock
    legal = rules.legal_moves(table.dealt.position, player.seat)
    gone_from = player.user.present_until or table.game.created_at

    def due(at: datetime, move: rules.Move) -> tuple[datetime, rules.Move]:
        return at, move._replace(uno=move.lands_a_card)

    if player.order_uno and player.seat in clock.swapped_onto:
        swapped_at = clock.catchable_from[player.seat] - CATCH_GRACE_AFTER_A_SWAP
        yield due(max(swapped_at, gone_from), rules.Move("uno", player.seat))

    cuts = [move for move in legal if move.do == "cut"]
    if player.order_cut and cuts and clock.cuttable_from:
        window_closes = clock.ends_at if clock.phase == "cut" else clock.cuttable_from
        # Whoever was present as the window closed has had their chance.
        if (clock.phase == "cut" or not table.game.limits.cut_seconds) and gone_from <= window_closes:
            yield due(window_closes, max((cut for cut in cuts if cut.swap is None), key=lambda cut: cut.copies))

    if player.order_forced and clock.phase == "turn" and player is table.on_turn:
        # Cutting with a card that could also be played is the same choice under another name.
        choices = {move._replace(do="play") if move.do == "cut" else move for move in legal}
        choices = {move for move in choices if move.do in ("play", "draw")}
        if len(choices) == 1:
            yield due(max(clock.started_at + FORCED_MOVE_WAIT, gone_from), choices.pop())
