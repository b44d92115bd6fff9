"""Two time-outs in a row make a player away, and a bot stands in until they are back."""

from games import rules
from games.actions.steps import outbox, pauses
from games.actions.steps.table import Table
from games.models import Notice, Player
from games.refusals import Refused

TIMEOUTS_UNTIL_AWAY = 2


def time_out(table: Table) -> None:
    player = table.on_turn
    table.make(rules.Move("timeout", player.seat))
    if player.user is None or player.away:
        return
    player.timeouts += 1
    player.save(update_fields=["timeouts"])
    if table.over_days:
        outbox.post(table, Notice.Kind.TIMEOUT, [player.user.pk])
    if player.timeouts >= TIMEOUTS_UNTIL_AWAY:
        table.note("away", player.name)
        send_away(table, player)


def send_away(table: Table, player: Player) -> None:
    player.away = True
    player.save(update_fields=["away"])
    pause_if_all_are_away(table)
    resume_if_nobody_can(table)


def resume_if_nobody_can(table: Table) -> None:
    """A pause must not outlast everyone who could lift it."""
    pause = table.dealt.pause
    if pause is None or pause.by == "moderator":
        return
    host_is_there = any(player.user_id == table.game.host_id and not player.away for player in table.people)
    if not table.people or (pause.by == "host" and not host_is_there):
        pauses.resume(table)
        pause_if_all_are_away(table)


def pause_if_all_are_away(table: Table) -> None:
    if table.in_play and table.people and all(player.away for player in table.people):
        pauses.pause(table, "absence")


def come_back(table: Table, player: Player) -> None:
    if not player.away or player.replaced or table.game.is_over:
        return
    player.away, player.timeouts = False, 0
    player.save(update_fields=["timeouts", "away"])
    table.note("back", player.name)
    if table.dealt.pause and table.dealt.pause.by == "absence" and player in table.people:
        pauses.resume(table)


def note_own_move(table: Table, player: Player) -> None:
    """Only a move of their own breaks a run of time-outs: a standing order says nothing of whether they are there."""
    if player.replaced:
        raise Refused("replaced")
    come_back(table, player)
    if player.timeouts:
        player.timeouts = 0
        player.save(update_fields=["timeouts"])
