"""What a table does next if nobody acts: a clock runs out, or a bot, a plan or a standing order moves."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Literal, NamedTuple

from games.engine import bots, rules
from games.engine.bots import teamwork
from games.engine.deciding import absence, ahead, alone, lesson, pauses, plans, reflex
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.table import Table
from games.engine.rules.position import NO_SEAT, ON_TURN
from games.engine.timing import CATCH_GRACE_AFTER_A_SWAP

# Long enough for those watching to follow a run of such moves. It is the same for a plan, or it would give one away.
FORCED_MOVE_WAIT = timedelta(seconds=1)

MAX_STEPS_PLAYED_OUT = 1500  # any game that is longer goes on at the bots' usual pace


class Order(NamedTuple):
    at: datetime
    move: rules.Move
    entry: int | None = None  # its place in the plan, if it is from there


def _pending_orders(table: Table, player: PlayerRow) -> Iterator[Order]:
    """The moves that their plan and their orders would make."""
    assert player.user is not None
    clock, position = table.dealt.clock, table.dealt.position
    legal = rules.legal_moves(position, player.seat)
    gone_from = player.user.present_until or table.game.created_at

    if player.order_uno and player.seat in clock.swapped_onto:
        swapped_at = clock.catchable_from[player.seat] - CATCH_GRACE_AFTER_A_SWAP
        yield Order(max(swapped_at, gone_from), rules.Move("uno", player.seat))

    cuts = [move for move in legal if move.do == "cut" and move.swap is None]
    if cuts and position.options.teams:
        cuts = teamwork.harmless(cuts, rules.see(position, player.seat))
    may_cut = cuts and (clock.phase == "cut" or not table.game.limits.cut_seconds)
    if player.order_cut and may_cut and clock.cuttable_from and not _has_looked(player, clock.cuttable_from):
        window_closes = clock.ends_at if clock.phase == "cut" else clock.cuttable_from
        yield Order(window_closes, max(cuts, key=lambda cut: cut.copies)._replace(uno=True))

    if clock.phase == "turn" and player is table.on_turn:
        at = max(clock.started_at + FORCED_MOVE_WAIT, gone_from)
        plan = None if plans.handed_back(player.plan, table.dealt, player.seat) else player.plan
        if planned := plans.next_play(plan, table.dealt, player.seat):
            yield Order(at, planned[1], planned[0])
        elif player.order_forced and (move := _forced(legal, position)):
            yield Order(at, move._replace(uno=move.lands_a_card))


def _carry_out(table: Table, move: rules.Move, entry: int | None) -> None:
    player = table.players[move.seat]
    if player.plan and entry is not None:
        player.plan = plans.without(player.plan, entry)
    table.make(move, planned=entry is not None)


def _has_looked(player: PlayerRow, since: datetime) -> bool:
    """Presence outlasts a visit by 30 s, so it will not do. The table's page answers a chance to cut at once."""
    if player.page_heard_at:
        return player.page_heard_at > since
    heard = player.user.last_heartbeat if player.user else None
    return heard is not None and heard >= since


def _forced(legal: list[rules.Move], position: rules.Position) -> rules.Move | None:
    # Cutting with a card that could also be played is the same choice under another name.
    moves = (move._replace(do="play") if move.do == "cut" else move for move in legal)
    choices = list(dict.fromkeys(move for move in moves if move.do in ON_TURN))
    is_last_card = choices and len(position.hands[choices[0].seat]) == 1 and choices[0].lands_a_card
    if is_last_card and not position.options.free_draw:
        return choices[0]  # a last card wins, whatever its colour or swap
    return choices[0] if len(choices) == 1 else None


class Timer(NamedTuple):
    """Something that will happen by itself, unless the table changes first."""

    at: datetime
    kind: Literal["expiry", "too_few", "host", "bot", "script", "order", "reflex", "try", "clock", "pause"]
    seat: int = NO_SEAT
    move: rules.Move | None = None  # a plan's, a standing order's or a lesson's
    entry: int | None = None  # its place in the plan

    def fire(self, table: Table) -> None:
        match self.kind:
            case "expiry":
                table.end("abandoned")
            case "too_few":
                _wait_for_the_host(table)
            case "host":
                absence.pass_hosting_on(table)
            case "bot":
                scheduled = _bots_move(table, table.players[self.seat])
                assert scheduled is not None
                table.make(scheduled.decide())
            case "script":
                assert self.move is not None
                table.make(self.move)
            case "order":
                assert self.move is not None
                _carry_out(table, self.move, self.entry)
            case "reflex":
                reflex.go_on(table, self.seat)
            case "try":
                ahead.go_on(table.players[self.seat], table.game.limits, table.now)
            case "clock":
                _run_out(table)
            case "pause":
                _end_pause(table)


class Deal(NamedTuple):
    """A deal at a set time, or of a series' next game. It takes a fresh seed, which deciding cannot draw."""

    at: datetime


def next_timer(table: Table) -> Timer | Deal | None:
    """Of timers for one moment, the first listed: so a standing cut beats the end of its window."""
    return min(pending_timers(table), key=lambda timer: timer.at, default=None)


def overdue_timer(table: Table) -> Timer | Deal | None:
    timer = next_timer(table)
    return timer if timer and timer.at <= table.now else None


def pending_timers(table: Table) -> Iterator[Timer | Deal]:
    if table.over_days and not table.game.is_over:
        tries = ((ahead.goes_on_at(player, table.game.limits), player.seat) for player in table.players)
        yield from (Timer(at, "try", seat) for at, seat in tries if at)
    if table.game.status == "waiting":
        yield Timer(table.game.expires_at, "expiry")
        if at := table.game.settings.starts_at:
            yield Deal(at) if table.can_deal else Timer(at, "too_few")
        elif at := absence.hosting_passes_at(table):
            yield Timer(at, "host")
    elif table.in_play and table.game.lesson and (step := lesson.step_at(table.dealt.position)):
        yield _in_a_lesson(table, step)
    elif table.in_play:
        for player in table.players:
            if player.personality or player.away:
                if scheduled := _bots_move(table, player):
                    yield Timer(scheduled.at, "bot", player.seat)
            elif table.over_days and player.user:
                for at, move, entry in _pending_orders(table, player):
                    yield Timer(at, "order", player.seat, move, entry)
        yield from (Timer(at, "reflex", seat) for at, seat in reflex.pending(table))
        yield Timer(table.dealt.clock.ends_at, "clock")
    elif table.game.next_game_at:
        yield Deal(table.game.next_game_at)
    elif table.snapshot and table.snapshot.pause and table.snapshot.pause.ends_at:
        yield Timer(table.snapshot.pause.ends_at, "pause")


def play_out(table: Table) -> None:
    """With nobody left to wait for, the bots end the game at once, so that whoever resigned last has their result."""
    absence.settle_pause(table)
    for _ in range(MAX_STEPS_PLAYED_OUT):
        if table.people or not table.in_play or not isinstance(timer := next_timer(table), Timer):
            return
        timer.fire(table)


def _in_a_lesson(table: Table, step: lesson.Step) -> Timer:
    since = table.dealt.clock.started_at
    if step.move.seat == lesson.LEARNER:
        return Timer(since + lesson.ABANDONED_AFTER, "expiry")
    move = lesson.move_of_a_bot(step, table.dealt.position)
    return Timer(since + lesson.A_BOT_THINKS, "script", move.seat, move)


def _wait_for_the_host(table: Table) -> None:
    """It turns into an ordinary table, since a latecomer should not be dealt in against an empty chair."""
    table.game.change_settings(starts_at=None)
    table.game.waiting_since = table.now
    table.note("too_few")


def _bots_move(table: Table, player: PlayerRow) -> bots.ScheduledMove | None:
    snapshot, personality = table.dealt, table.personality_of(player)
    sight = personality.understanding_of(rules.see(snapshot.position, player.seat))
    return bots.Bot(personality, sight, snapshot.memory_of(player.seat), snapshot.clock, table.game.seed).next_move()


def _run_out(table: Table) -> None:
    if alone.wait_for_a_silent_page(table):
        return
    match table.dealt.clock.phase:
        case "turn":
            absence.time_out(table)
        case "slap" | "reflex":
            _close_slap(table)
        case "cut":
            table.set_clock(table.dealt.clock.start_turn(table.game.limits, table.now))


def _close_slap(table: Table) -> None:
    if table.game.limits.slap_mode == "ahead":
        dice = Random(f"{table.game.seed} stored slaps {table.dealt.moves}")
        for slap in ahead.stored_slaps(table.players, table.dealt, table.game.limits, dice):
            table.make(slap, own=ahead.is_a_true_time(table.players[slap.seat]))
    if table.dealt.position.slaps is not None:
        table.make(rules.Move("close"))


def _end_pause(table: Table) -> None:
    if table.dealt.pause and table.dealt.pause.by == "host":
        pauses.resume(table)
        table.note("pause_over")
    else:
        table.end("abandoned")
