"""The reflex slap: no shared window, but one private try for each player."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from games.engine import rules
from games.engine.deciding.ahead import WAIT_SECONDS
from games.engine.deciding.table import Table
from games.engine.refusals import Code, Refused
from games.engine.timing import Try, slap_ms


def begin(table: Table, seat: int, dice: Random) -> None:
    if table.dealt.clock.phase != "reflex":
        raise Refused(Code.NO_REFLEX)
    if code := rules.objection(table.dealt.position, rules.Move("slap", seat)):
        raise Refused(code)
    if seat in table.dealt.clock.tries:
        raise Refused(Code.ALREADY_TRIED)
    wait = timedelta(seconds=dice.uniform(*WAIT_SECONDS))
    _set_try(table, seat, Try(reveal_at=table.now + wait))


def time_of(table: Table, slap: rules.Move, seen: int | None, *, early: bool) -> int:
    """The ms to log for a slap. One made before the player could have seen the 9 is a false start."""
    attempt = table.dealt.clock.tries.get(slap.seat)
    if attempt is None:
        raise Refused(rules.objection(table.dealt.position, slap) or Code.NOT_READY)
    if early or attempt.revealed_in is None or (seen is not None and seen < attempt.revealed_in):
        return table.game.limits.missed_slap_ms
    return slap_ms(slap.ms, table.now - attempt.reveal_at)


def pending(table: Table) -> Iterator[tuple[datetime, int]]:
    """When each try that is under way goes on by itself, and whose it is."""
    window = timedelta(seconds=table.game.limits.slap_seconds)
    for seat, attempt in table.dealt.clock.tries.items():
        if not rules.objection(table.dealt.position, rules.Move("slap", seat)):
            yield attempt.reveal_at if attempt.revealed_in is None else attempt.reveal_at + window, seat


def go_on(table: Table, seat: int) -> None:
    """Reveals the 9 or, if that was done, logs a miss."""
    if table.dealt.clock.tries[seat].revealed_in is not None:
        table.make(rules.Move("slap", seat, ms=table.game.limits.missed_slap_ms))
        return
    # The time counts from now, so that a late worker costs the player nothing.
    _set_try(table, seat, Try(reveal_at=table.now, revealed_in=table.touch()))
    # The others could time the slap from this push to the next.
    table.only_for = table.players[seat].user_id


def _set_try(table: Table, seat: int, attempt: Try) -> None:
    clock = table.dealt.clock
    table.set_clock(replace(clock, tries={**clock.tries, seat: attempt}))
