from django.db import IntegrityError
from django.utils.translation import gettext as _

from games import rules
from games.actions.lock import locked
from games.actions.steps import absence, reflex
from games.actions.steps.table import Table
from games.formats.requests import SentMove
from games.formats.views import View
from games.models import Player
from games.reads.logs import was_made
from games.reads.views import current_view
from games.refusals import Refused
from games.timing import slap_ms
from unosite.accounts.models import User


def make_move(user: User, game_id: int, sent: SentMove) -> View:
    """A repeated id outranks any refusal. It is rare, so it is looked for only once the move has failed."""
    try:
        with locked(game_id) as table:
            _make(table, table.player(user), sent)
    except (Refused, IntegrityError):
        if sent.id is None or not was_made(user, game_id, sent.id):
            raise
        return current_view(user, game_id)
    return table.view(user)


def start_reflex(user: User, game_id: int, seen: int | None = None) -> View:
    with locked(game_id) as table:
        player = table.player(user)
        _check_not_stale(table, rules.Move("slap", player.seat), seen)
        table.check_running()
        absence.note_own_move(table, player)
        table.check_in_play()
        reflex.begin(table, player.seat)
    return table.view(user)


def _make(table: Table, player: Player, sent: SentMove) -> None:
    """The checks go in this order: staleness, the clock, the rules."""
    move = sent.by(player.seat)
    _check_not_stale(table, move, sent.seen)
    if sent.id is not None and table.snapshot and table.snapshot.marks.is_overtaken(move, sent.seen):
        raise Refused("stale")
    table.check_running()
    if move.do == "resign":
        absence.check_not_replaced(player)
        absence.resign(table, player, sent.id)
    else:
        absence.note_own_move(table, player)
        table.make(_on_the_clock(table, move, sent.seen), sent.id, own=True)


def _check_not_stale(table: Table, move: rules.Move, seen: int | None) -> None:
    if table.snapshot and table.snapshot.marks.is_stale(move, seen):
        first = table.snapshot.marks.moved_by
        if first is None or first == move.seat or move.do == "slap":
            raise Refused("stale")
        raise Refused("stale", _("Too late: %(name)s was first."), name=table.players[first].name)


def _on_the_clock(table: Table, move: rules.Move, seen: int | None) -> rules.Move:
    """Refuses a move that is too early, and gives a slap its time."""
    table.check_in_play()
    clock = table.dealt.clock
    if clock.holds(move, table.dealt.position.turn, table.now):
        raise Refused("too_soon" if move.do == "catch" else "cut_window")
    if move.do != "slap":
        return move
    if clock.phase == "reflex":
        return move._replace(ms=reflex.time_of(table, move, seen))
    return move._replace(ms=slap_ms(move.ms, table.now - clock.started_at))
