"""What a seated player can do at a running table."""

from random import Random

from games import rules
from games.deciding import absence, reflex
from games.deciding.state import PlayerRow
from games.deciding.table import Table
from games.formats.requests import SentChat, SentMove, SentOrders
from games.refusals import SOMEONE_WAS_FIRST, TALKED_ENOUGH, Code, Refused
from games.timing import slap_ms


def move(table: Table, player: PlayerRow, sent: SentMove) -> None:
    """The checks go in this order: staleness, the clock, the rules."""
    made = sent.by(player.seat)
    _check_not_stale(table, made, sent.seen)
    if sent.id is not None and table.snapshot and table.snapshot.marks.is_overtaken(made, sent.seen):
        raise Refused(Code.STALE)
    table.check_running()
    if made.do == "resign":  # the one move that a pause allows
        absence.check_not_replaced(player)
        table.make(made, sent.id)
    else:
        absence.note_own_move(table, player)
        table.make(_on_the_clock(table, made, sent.seen), sent.id, own=True)


def say(table: Table, player: PlayerRow, sent: SentChat) -> None:
    absence.come_back(table, player)
    talk = not player.replaced and _pay_for_talk(table, player.seat, sent.seen)
    table.write(player, sent.text, sent.id, talk=talk)


def start_reflex(table: Table, player: PlayerRow, seen: int | None, dice: Random) -> None:
    _check_not_stale(table, rules.Move("slap", player.seat), seen)
    table.check_running()
    absence.note_own_move(table, player)
    table.check_in_play()
    reflex.begin(table, player.seat, dice)


def set_orders(table: Table, player: PlayerRow, sent: SentOrders) -> None:
    for name, on in sent.model_dump(exclude_none=True).items():
        setattr(player, f"order_{name}", on)


def _check_not_stale(table: Table, move: rules.Move, seen: int | None) -> None:
    if table.snapshot and table.snapshot.marks.is_stale(move, seen):
        first = table.snapshot.marks.moved_by
        if first is None or first == move.seat or move.do == "slap":
            raise Refused(Code.STALE)
        raise Refused(Code.STALE, SOMEONE_WAS_FIRST, name=table.players[first].name)


def _on_the_clock(table: Table, move: rules.Move, seen: int | None) -> rules.Move:
    """Refuses a move that is too early, and gives a slap its time."""
    table.check_in_play()
    clock = table.dealt.clock
    if clock.holds(move, table.dealt.position.turn, table.now):
        raise Refused(Code.TOO_SOON if move.do == "catch" else Code.CUT_WINDOW)
    if move.do != "slap":
        return move
    if clock.phase == "reflex":
        return move._replace(ms=reflex.time_of(table, move, seen))
    return move._replace(ms=slap_ms(move.ms, table.now - clock.started_at))


def _pay_for_talk(table: Table, seat: int, seen: int | None) -> bool:
    """Under a 7, charge the writer a card or hand the message back. Says whether it cost one."""
    talk = rules.Move("talk", seat)
    if not table.in_play or rules.objection(table.dealt.position, talk):
        return False
    if table.dealt.marks.missed_the_seven(seen):
        raise Refused(Code.UNSENT)
    if table.dealt.marks.has_talked_enough(seat):
        raise Refused(Code.UNSENT, TALKED_ENOUGH)
    table.make(talk)
    return True
