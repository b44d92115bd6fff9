"""Players who go. Two time-outs in a row make one away, and a bot stands in until they are back."""

from games.engine import rules
from games.engine.deciding import pauses
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.table import Table
from games.engine.refusals import Code, Refused

TIMEOUTS_UNTIL_AWAY = 2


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
