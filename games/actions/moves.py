from django.utils.translation import gettext as _

from games import rules
from games.actions.lock import locked
from games.actions.table import Table
from games.formats.requests import SentMove
from games.formats.views import View
from games.refusals import Refused
from games.timing import slap_ms
from unosite.accounts.models import User


def make_move(user: User, game_id: int, sent: SentMove) -> View:
    """The checks go in this order: a repeated id, staleness, the clock, the rules."""
    with locked(game_id) as table:
        seat = table.player(user).seat
        if sent.id is None or not table.game.moves.filter(seat=seat, client_id=sent.id).exists():
            move = sent.by(seat)
            _check_in_time(table, move, sent.seen)
            if move.do == "slap":
                move = move._replace(ms=slap_ms(move.ms, table.now - table.dealt.clock.started_at))
            table.make(move, sent.id)
    return table.view(user)


def _check_in_time(table: Table, move: rules.Move, seen: int | None) -> None:
    snapshot = table.snapshot
    if snapshot and snapshot.marks.is_stale(move, seen):
        first = snapshot.marks.moved_by
        if first is None or first == move.seat or move.do == "slap":
            raise Refused("stale")
        raise Refused("stale", _("Too late: %(name)s was first."), name=table.players[first].name)
    if table.game.is_over:
        raise Refused("game_over")
    if snapshot is None:
        raise Refused("not_started")
    if snapshot.clock.holds(move, snapshot.position.turn, table.now):
        raise Refused("too_soon" if move.do == "catch" else "cut_window")
