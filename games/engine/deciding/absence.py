"""People who go.

Two time-outs in a row make one away, and a bot stands in until they are back. Before the deal their seat is freed, and
a full table does not wait for a host who has gone.
"""

from datetime import datetime, timedelta

from games.engine import rules
from games.engine.deciding import alone, pauses
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.table import Table
from games.engine.refusals import Code, Refused

TIMEOUTS_UNTIL_AWAY = 2

GONE_AFTER = {"live": timedelta(seconds=30), "days": timedelta(days=1)}


def time_out(table: Table) -> None:
    player = table.on_turn
    table.make(rules.Move("timeout", player.seat))
    if player.user is None or player.away or table.game.is_over:
        return
    player.timeouts += 1
    if player.timeouts >= TIMEOUTS_UNTIL_AWAY:
        table.note("away", player.user)
        player.away = True


def settle_pause(table: Table) -> None:
    """A pause must not outlast everyone who could lift it, and bots do not play on while all the people are away."""
    if (pause := table.dealt.pause) and pause.by != "moderator":
        host_is_there = any(player.user_id == table.game.host_id and not player.away for player in table.people)
        if not table.people or (pause.by == "host" and not host_is_there):
            pauses.resume(table)
    if table.in_play and table.people and all(player.away for player in table.people):
        pauses.pause(table, "absence")


def come_back(table: Table, player: PlayerRow) -> None:
    alone.acted(table, player)
    if not player.away or player.replaced or table.game.is_over:
        return
    player.away, player.timeouts = False, 0
    table.note("back", player.user)
    if table.dealt.pause and table.dealt.pause.by == "absence" and player in table.people:
        pauses.resume(table)


def note_own_move(table: Table, player: PlayerRow) -> None:
    """Only a move of their own breaks a run of time-outs: a standing order says nothing of whether they are there."""
    check_not_replaced(player)
    come_back(table, player)
    player.timeouts = 0


def check_not_replaced(player: PlayerRow) -> None:
    if player.replaced:
        raise Refused(Code.REPLACED)


def hosting_passes_at(table: Table) -> datetime | None:
    host = table.seat_of(table.game.host_id)
    if host is None or not table.is_full:
        return None
    at = _gone_at(table, host)
    return at if at and (at > table.now or _heir(table, host)) else None


def pass_hosting_on(table: Table) -> None:
    host = table.seat_of(table.game.host_id)
    heir = host and _heir(table, host)
    assert heir is not None
    table.game.host_id = heir.user_id
    table.note("hosts", heir.user)


def _gone_at(table: Table, player: PlayerRow) -> datetime | None:
    """None for someone who has had no page open since the table was, and so is a program."""
    assert player.user is not None
    heard = [at for at in (player.page_heard_at, player.user.last_heartbeat) if at and at >= table.game.created_at]
    return max(heard) + GONE_AFTER[table.game.settings.pace] if heard else None


def _heir(table: Table, host: PlayerRow) -> PlayerRow | None:
    """The next person who has not gone too. If all have, it passes only once, or it would go round for ever."""
    people = [player for player in table.players if player.user]
    place = people.index(host)
    others = people[place + 1 :] + people[:place]
    here = [player for player in others if (at := _gone_at(table, player)) is None or at > table.now]
    return next(iter(here or (others if place == 0 else [])), None)


def give_up(table: Table, leaver: PlayerRow) -> None:
    """A host who goes hands the table to the next person. With nobody left, it is closed."""
    if table.game.options.teams and not table.game.seating_order:  # the next to come takes that place
        table.game.seating_order = [player.key for player in table.players]
    table.players.remove(leaver)
    if leaver.user_id:
        table.effects.involved.add(leaver.user_id)
    if not leaver.try_offered:
        ms = leaver.slap_ms or table.game.limits.missed_slap_ms  # leaving in the middle of it is a miss
        table.game.slaps_of_leavers = {**table.game.slaps_of_leavers, str(leaver.user_id): ms}
    for player in table.players[leaver.seat :]:
        player.seat -= 1
    people = table.user_ids
    if not people:
        table.end("abandoned")
    elif table.game.host_id not in people:
        table.game.host_id = people[0]
