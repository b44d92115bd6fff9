from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext as _

from games.actions.moderation.deeds import Action, Deed, check_not_own_game, tell_table
from games.actions.steps import absence, pauses, seats
from games.actions.steps.table import Table
from games.models import Game, Player
from games.reads.access import seat_of
from games.refusals import Refused


def do(deed: Deed, table: Table) -> None:
    check_not_own_game(deed, table.players)
    tell_table(deed, table)
    DEEDS[deed.action](deed, table)


def _pause(deed: Deed, table: Table) -> None:
    """It takes over any other pause, so that no player can lift it."""
    table.check_running()
    if pause := table.dealt.pause:
        table.snapshot = replace(table.dealt, pause=replace(pause, by="moderator", ends_at=None))
    else:
        pauses.pause(table, "moderator")


def _resume(deed: Deed, table: Table) -> None:
    table.check_running()
    if table.dealt.pause is None or table.dealt.pause.by == "absence":
        raise Refused("not_paused")
    pauses.resume(table)
    absence.settle_pause(table)


def _give_time(deed: Deed, table: Table) -> None:
    _check_same_turn(deed, table)
    table.give_time()


def _time_out(deed: Deed, table: Table) -> None:
    table.check_in_play()
    _check_same_turn(deed, table)
    absence.time_out(table)


def _check_same_turn(deed: Deed, table: Table) -> None:
    if table.snapshot and deed.seen is not None and deed.seen < table.snapshot.marks.moved:
        raise Refused("stale", _("The turn has moved since you opened this page. Look again."))


def _replace(deed: Deed, table: Table) -> None:
    table.check_running()
    player = _seat(deed, table)
    if player not in table.people:
        raise Refused("not_playing")
    player.replaced = True
    player.save(update_fields=["replaced"])
    absence.send_away(table, player)


def _remove(deed: Deed, table: Table) -> None:
    player = _seat(deed, table)
    if table.game.status == Game.Status.WAITING:
        seats.remove(table, player)
        return
    table.check_running()
    if player.seat in table.dealt.position.resigned:
        raise Refused("not_playing")
    absence.resign(table, player)


def _end(deed: Deed, table: Table) -> None:
    if table.game.is_over:
        raise Refused("game_over")
    table.end(Game.Status.ABANDONED)


def _annul(deed: Deed, table: Table) -> None:
    if table.game.status != Game.Status.FINISHED or table.game.annulled:
        raise Refused("nothing_to_annul")
    table.game.annulled = table.game.to_enter = True


def _hide(deed: Deed, table: Table) -> None:
    assert deed.message is not None
    deed.message.hidden = True
    deed.message.save(update_fields=["hidden"])


def _seat(deed: Deed, table: Table) -> Player:
    if deed.player and (player := seat_of(deed.player, table.players)):
        return player
    raise Refused("not_playing")


DEEDS: dict[Action, Callable[[Deed, Table], None]] = {
    Action.PAUSE: _pause,
    Action.RESUME: _resume,
    Action.MORE_TIME: _give_time,
    Action.TIME_OUT: _time_out,
    Action.REPLACE: _replace,
    Action.REMOVE: _remove,
    Action.END: _end,
    Action.ANNUL: _annul,
    Action.HIDE: _hide,
}
