"""Two time-outs in a row make a player away, and a bot stands in until they are back."""

from games import rules
from games.actions.steps import outbox, pauses
from games.actions.steps.table import Table
from games.models import Notice, Player

TIMEOUTS_UNTIL_AWAY = 2


def time_out(table: Table) -> None:
    player = table.on_turn
    table.make(rules.Move("timeout", player.seat))
    if player.user is None or player.away:
        return
    player.timeouts += 1
    player.away = player.timeouts >= TIMEOUTS_UNTIL_AWAY
    player.save(update_fields=["timeouts", "away"])
    if table.over_days:
        outbox.post(table, Notice.Kind.TIMEOUT, [player.user.pk])
    if player.away:
        table.note("away", player.name)
        pause_if_all_are_away(table)


def pause_if_all_are_away(table: Table) -> None:
    if table.in_play and table.people and all(player.away for player in table.people):
        pauses.pause(table, "absence")


def come_back(table: Table, player: Player) -> None:
    if not player.away or table.game.is_over:
        return
    player.away, player.timeouts = False, 0
    player.save(update_fields=["timeouts", "away"])
    table.note("back", player.name)
    if table.dealt.pause and table.dealt.pause.by == "absence" and player in table.people:
        pauses.resume(table)


def note_own_move(table: Table, player: Player) -> None:
    """Only a move of their own breaks a run of time-outs: a standing order says nothing of whether they are there."""
    come_back(table, player)
    if player.timeouts:
        player.timeouts = 0
        player.save(update_fields=["timeouts"])
