"""Who may act at a table, and what a seated player can do there."""

from random import Random

from games.engine import rules
from games.engine.deciding import absence, ahead, lesson, plans, reflex, timers
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.table import Table
from games.engine.formats.requests import SentChat, SentMove, SentOrders, SentPlan
from games.engine.refusals import HAND_WAS_SWAPPED, SOMEONE_WAS_FIRST, TALKED_ENOUGH, WOULD_COST_A_CARD, Code, Refused
from games.engine.timing import slap_ms

SECRET_IDS_KEPT = 10


def seated(table: Table, user_id: int) -> PlayerRow:
    """The user's seat. Their standing is the table's own reading, so a ban holds for a socket that missed the news."""
    player = table.seat_of(user_id)
    if player is None or player.user is None:
        # To a stranger, a private table is no different from one that does not exist.
        raise Refused(Code.NOT_SEATED if table.game.settings.public else Code.NOT_FOUND)
    if player.user.is_banned(table.now):
        raise Refused(Code.BANNED)
    if not player.user.is_active:
        raise Refused(Code.UNAUTHORIZED)
    return player


def move(table: Table, player: PlayerRow, sent: SentMove) -> None:
    """The checks go in this order: staleness, the clock, the rules."""
    made = sent.by(player.seat)
    if made.do == "slap" and (["slap", sent.id] in player.secret_ids or _is_trying(table, player)):
        if _is_new(player, "slap", sent.id):
            ahead.end(player, table.game.limits, table.now, sent.ms, early=sent.early)
        return
    _check_not_stale(table, made, sent.seen)
    if sent.id is not None and table.snapshot and table.snapshot.marks.is_overtaken(made, sent.seen):
        raise Refused(Code.STALE)
    table.check_running()
    if made.do == "resign":  # the one move that a pause allows
        absence.check_not_replaced(player)
        table.make(made, sent.id)
        timers.play_out(table)
    elif table.game.lesson and not lesson.allows(table.dealt.position, made):
        raise Refused(Code.LESSON)
    else:
        absence.note_own_move(table, player)
        made = _on_the_clock(table, made, sent)
        table.make(made, sent.id, own=not (made.do == "slap" and player.head_start_ms))


def say(table: Table, player: PlayerRow, sent: SentChat) -> None:
    assert sent.text is not None  # a set phrase has been given its words
    if table.game.settings.public and player.user and player.user.name_only and not sent.phrase:
        raise Refused(Code.NAME_ONLY)
    absence.come_back(table, player)
    talk = not player.replaced and _pay_for_talk(table, player.seat, sent.seen)
    table.write(player, sent.text, sent.id, talk=talk, phrase=sent.phrase)


def start_reflex(table: Table, player: PlayerRow, seen: int | None, dice: Random) -> None:
    if table.game.limits.slap_mode == "ahead":
        _start_try_ahead(table, player, dice)
        return
    _check_not_stale(table, rules.Move("slap", player.seat), seen)
    table.check_running()
    absence.note_own_move(table, player)
    table.check_in_play()
    reflex.begin(table, player.seat, dice)


def set_orders(table: Table, player: PlayerRow, sent: SentOrders) -> None:
    for name, on in sent.model_dump(exclude={"id", "seen"}, exclude_none=True).items():
        setattr(player, f"order_{name}", on)


def set_plan(table: Table, player: PlayerRow, sent: SentPlan) -> None:
    if not _is_new(player, "plan", sent.id):
        return
    if not table.over_days:
        raise Refused(Code.DAYS_ONLY)
    table.check_running()
    _check_still_plays(table, player)
    if table.dealt.marks.missed_a_swap(player.seat, sent.seen):
        raise Refused(Code.STALE, HAND_WAS_SWAPPED)
    player.plan = plans.made(sent, table.dealt.position, player.seat)
    if not player.away:
        player.timeouts = 0


def _is_new(player: PlayerRow, kind: str, client_id: str | None) -> bool:
    """Plans and tries are not in the log, so their last ids are kept on the seat."""
    if [kind, client_id] in player.secret_ids:
        return False
    if client_id is not None:
        player.secret_ids = [*player.secret_ids, [kind, client_id]][-SECRET_IDS_KEPT:]
    return True


def _is_trying(table: Table, player: PlayerRow) -> bool:
    return ahead.stage(table.game, player, table.snapshot.position if table.snapshot else None) in ("wait", "go")


def _start_try_ahead(table: Table, player: PlayerRow, dice: Random) -> None:
    position = table.snapshot.position if table.snapshot else None
    if table.game.is_over:
        raise Refused(rules.Objection.GAME_OVER)
    _check_still_plays(table, player)
    if not table.game.options.slap:
        raise Refused(Code.NO_REFLEX)
    if position and position.slaps is not None:
        raise Refused(rules.Objection.SLAP_OPEN)
    if not player.try_offered or player.try_reveal_at:
        raise Refused(Code.ALREADY_TRIED)
    ahead.begin(player, table.now, dice)


def _check_still_plays(table: Table, player: PlayerRow) -> None:
    absence.check_not_replaced(player)
    if table.snapshot and player.seat in table.snapshot.position.resigned:
        raise Refused(rules.Objection.RESIGNED)


def _check_not_stale(table: Table, move: rules.Move, seen: int | None) -> None:
    if table.snapshot and table.snapshot.marks.is_stale(move, seen):
        first = table.snapshot.marks.moved_by
        if first is None or first == move.seat or move.do == "slap":
            raise Refused(Code.STALE)
        raise Refused(Code.STALE, SOMEONE_WAS_FIRST, name=table.players[first].name)


def _on_the_clock(table: Table, move: rules.Move, sent: SentMove) -> rules.Move:
    """Refuses a move that is too early, and gives a slap its time."""
    table.check_in_play()
    clock = table.dealt.clock
    if clock.holds(move, table.dealt.position.turn, table.now):
        raise Refused(Code.TOO_SOON if move.do == "catch" else Code.CUT_WINDOW)
    if move.do != "slap":
        return move
    player, limits = table.players[move.seat], table.game.limits
    if clock.phase == "reflex":
        return move._replace(
            ms=player.with_head_start(reflex.time_of(table, move, sent.seen, early=sent.early), limits)
        )
    ms, stored = (
        player.with_head_start(slap_ms(move.ms, table.now - clock.started_at), limits),
        ahead.counted_ms(player, limits),
    )
    return move._replace(ms=ms if stored is None else min(ms, stored))


def _pay_for_talk(table: Table, seat: int, seen: int | None) -> bool:
    """Under a 7, charge the writer a card or hand the message back. Says whether it cost one."""
    talk = rules.Move("talk", seat)
    if not table.in_play or rules.objection(table.dealt.position, talk):
        return False
    if table.game.lesson:
        raise Refused(Code.LESSON, WOULD_COST_A_CARD)
    if table.dealt.marks.missed_the_seven(seen):
        raise Refused(Code.UNSENT)
    if table.dealt.marks.has_talked_enough(seat):
        raise Refused(Code.UNSENT, TALKED_ENOUGH)
    table.make(talk)
    return True
