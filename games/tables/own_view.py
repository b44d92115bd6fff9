"""The part of a view that depends on who looks. The position reaches it only through `rules.see`."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import cast

from games.engine import rules
from games.engine.deciding import ahead, lesson, plans
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.formats.game_view import Orders, OwnView
from games.engine.formats.moves import plan_entry, postable
from games.engine.formats.snapshots import Entry, Snapshot, entry_for
from games.engine.timing import Clock


def logs_by_seat(snapshot: Snapshot | None) -> Callable[[int | None], list[Entry]]:
    """Gives the last moves as a seat sees them. An entry that a spectator sees whole has nothing more for any seat."""
    log = snapshot.log if snapshot else ()
    public = [entry_for(None, entry) for entry in log]
    with_secrets = [at for at, entry in enumerate(log) if entry != public[at]]

    def seen_by(seat: int | None) -> list[Entry]:
        seen = public.copy()
        for at in with_secrets:
            seen[at] = entry_for(seat, log[at])
        return seen

    return seen_by


def own_view(
    game: GameRow,
    snapshot: Snapshot | None,
    player: PlayerRow | None,
    now: datetime,
    log_for: Callable[[int | None], list[Entry]],
) -> OwnView:
    seat = player.seat if player else None
    muted_until = player.user.muted_until if player and player.user else None
    own: OwnView = {
        "seat": seat,
        "invite": None if seat is None else game.invite,
        "hand": [],
        "partner_hands": [],
        "drawn": None,
        "legal": [],
        "soon": [],
        "why_not": {},
        "log": log_for(seat),
        "orders": Orders(cut=player.order_cut, forced=player.order_forced, uno=player.order_uno) if player else None,
        "reflex": None,
        "slap_ahead_ms": None,
        "slap_ahead_counts_ms": None,
        "plan": None,
        "handed_back": plans.handed_back(player.plan, snapshot, player.seat) if player and snapshot else None,
        "plannable": [],
        "talk_costs": False,
        "muted_until": muted_until.isoformat() if muted_until and muted_until > now else None,
        "timeouts": player.timeouts if player else 0,
        "has_moved": player is not None and player.has_moved(snapshot),
    }
    if player and game.settings.pace == "days":
        _add_what_is_done_ahead(own, game, player, snapshot.position if snapshot else None)
    if snapshot is None:
        return own
    sight = rules.see(snapshot.position, seat)
    own["hand"], own["drawn"] = list(sight.hand), sight.drawn
    if sight.partner_hands and player and not player.replaced:
        own["partner_hands"] = [{"seat": other, "hand": list(hand)} for other, hand in sight.partner_hands.items()]
    # A move is one way to come back, so a pause for absence still offers them.
    if (
        player
        and not player.replaced
        and not game.is_over
        and (snapshot.pause is None or snapshot.pause.by == "absence")
    ):
        own["why_not"] = cast(dict[rules.Card, str], rules.why_not(snapshot.position, player.seat))
        # Under a pause for absence too, since the message brings its writer back.
        own["talk_costs"] = sight.silence and not rules.objection(snapshot.position, rules.Move("talk", player.seat))
        if game.lesson:
            sight = replace(sight, legal=[move for move in sight.legal if lesson.allows(snapshot.position, move)])
        _offer_moves(own, sight, snapshot.clock, now)
    return own


def _add_what_is_done_ahead(own: OwnView, game: GameRow, player: PlayerRow, position: rules.Position | None) -> None:
    own["reflex"] = ahead.stage(game, player, position)
    own["slap_ahead_ms"], own["slap_ahead_counts_ms"] = player.slap_ms, ahead.counted_ms(player, game.limits)
    if own["reflex"] == "go":
        own["legal"].append({"do": "slap"})
    if position and not game.is_over and not player.replaced:
        own["plan"] = player.plan
        own["plannable"] = [plan_entry(play) for play in rules.every_play(position, player.seat)]


def _offer_moves(own: OwnView, sight: rules.Sight, clock: Clock, now: datetime) -> None:
    for move in sight.legal:
        if move.do == "slap" and clock.phase == "reflex":
            attempt = clock.tries.get(move.seat)
            own["reflex"] = "ready" if attempt is None else "go" if attempt.revealed_in else "wait"
            if own["reflex"] != "go":
                continue  # not even in `soon`, whose time would give the wait away
        if until := clock.holds(move, sight.turn, now):
            own["soon"].append({"move": postable(move), "from": until.isoformat()})
        else:
            own["legal"].append(postable(move))
