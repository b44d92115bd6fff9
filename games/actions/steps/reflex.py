"""The reflex slap: no shared window, but one private try for each player."""

import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial

from games import rules
from games.actions.steps.table import Due, Table
from games.refusals import Refused
from games.timing import slap_ms
from games.timing.clock import Try

WAIT_SECONDS = (1, 3)


def begin(table: Table, seat: int) -> None:
    if table.dealt.clock.phase != "reflex":
        raise Refused("no_reflex")
    if code := rules.objection(table.dealt.position, rules.Move("slap", seat)):
        raise Refused(code)
    if seat in table.dealt.clock.tries:
        raise Refused("already_tried")
    wait = timedelta(seconds=random.SystemRandom().uniform(*WAIT_SECONDS))
    _set_try(table, seat, Try(reveal_at=table.now + wait))


def time_of(table: Table, slap: rules.Move, seen: int | None) -> int:
    """The ms to log for a slap. One made before the player could have seen the 9 is a false start."""
    attempt = table.dealt.clock.tries.get(slap.seat)
    if attempt is None:
        raise Refused(rules.objection(table.dealt.position, slap) or "not_ready")
    if attempt.revealed_in is None or (seen is not None and seen < attempt.revealed_in):
        return _whole_window(table)
    return slap_ms(slap.ms, table.now - attempt.reveal_at)


def coming(table: Table) -> Iterator[Due]:
    for seat, attempt in table.dealt.clock.tries.items():
        miss = rules.Move("slap", seat, ms=_whole_window(table))
        if rules.objection(table.dealt.position, miss):
            continue
        if attempt.revealed_in is None:
            yield Due(attempt.reveal_at, partial(_reveal, table, seat))
        else:
            yield Due(attempt.reveal_at + timedelta(seconds=table.game.slap_seconds), partial(table.make, miss))


def _reveal(table: Table, seat: int) -> None:
    """The time counts from now, so that a late worker costs the player nothing."""
    _set_try(table, seat, Try(reveal_at=table.now, revealed_in=table.touch()))
    # The others could time the slap from this push to the next.
    table.only_for = table.players[seat].user_id


def _set_try(table: Table, seat: int, attempt: Try) -> None:
    clock = table.dealt.clock
    table.set_clock(replace(clock, tries={**clock.tries, seat: attempt}))


def _whole_window(table: Table) -> int:
    return round(table.game.slap_seconds * 1000)
