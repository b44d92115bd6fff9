"""The actions that are done to a game, under its lock."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import cast

from django.utils.translation import gettext as _

from games.engine import rules
from games.engine.deciding import absence, pauses, series
from games.engine.deciding.state import PlayerRow
from games.engine.refusals import Code, Refused
from games.engine.rules import Objection
from games.lobby.services import seats
from games.models import Game, Player
from games.moderation.actions import ActionKind, ModerationAction, check_not_own_game, tell_table
from games.tables import typed_names
from games.tables.queries import series_games
from games.tables.writing.locking import LockedTable, locked


def do(action: ModerationAction, table: LockedTable) -> None:
    check_not_own_game(action, table.stored)
    tell_table(action, table)
    GAME_ACTIONS[action.kind](action, table)


def _pause(action: ModerationAction, table: LockedTable) -> None:
    """It takes over any other pause, so that no player can lift it."""
    table.check_running()
    if pause := table.dealt.pause:
        table.snapshot = replace(table.dealt, pause=replace(pause, by="moderator", ends_at=None))
    else:
        pauses.pause(table, "moderator")


def _resume(action: ModerationAction, table: LockedTable) -> None:
    table.check_running()
    if table.dealt.pause is None or table.dealt.pause.by == "absence":
        raise Refused(Code.NOT_PAUSED)
    pauses.resume(table)


def _give_time(action: ModerationAction, table: LockedTable) -> None:
    _check_same_turn(action, table)
    table.give_time()


def _time_out(action: ModerationAction, table: LockedTable) -> None:
    table.check_in_play()
    _check_same_turn(action, table)
    absence.time_out(table)


def _check_same_turn(action: ModerationAction, table: LockedTable) -> None:
    if table.snapshot and action.seen is not None and action.seen < table.snapshot.marks.moved:
        raise Refused(Code.STALE, _("The turn has moved since you opened this page. Look again."))


def _replace(action: ModerationAction, table: LockedTable) -> None:
    table.check_running()
    player = _seat(action, table)
    if player not in table.people:
        raise Refused(Code.NOT_PLAYING)
    player.replaced = player.away = True


def _remove(action: ModerationAction, table: LockedTable) -> None:
    player = _seat(action, table)
    if table.game.status == "waiting":
        seats.keep_out(table, player)
        return
    table.check_running()
    if player.seat in table.dealt.position.resigned:
        raise Refused(Code.NOT_PLAYING)
    table.make(rules.Move("resign", player.seat))


def _end(action: ModerationAction, table: LockedTable) -> None:
    if table.game.is_over:
        raise Refused(Objection.GAME_OVER)
    table.end("abandoned")


def _annul(action: ModerationAction, table: LockedTable) -> None:
    if table.game.status != "finished" or table.game.annulled:
        raise Refused(Code.NOTHING_TO_ANNUL)
    table.game.annulled = table.game.to_enter = True
    if table.game.settings.series:
        winner = table.players[cast(int, table.game.winner)]
        earlier = Player.objects.filter(game__next_game_id=table.game.id, game__in=series_games(table.stored))
        before = next((player.score for player in earlier if player.key == winner.key), 0)
        _strike_from_the_series(table, winner.key, winner.score - before)


def _strike_from_the_series(table: LockedTable, scorer: int | str, gain: int) -> None:
    """Scores are carried from game to game. Each is held until the next is, so that none is dealt with the old one."""
    with ExitStack() as locks:
        while player := next((player for player in table.players if player.key == scorer), None):
            table.touch()
            series.strike(table.game, table.players, player, gain)
            if table.game.next_game_id is None:
                return
            table = locks.enter_context(locked(table.game.next_game_id, even_if_broken=True))


def _unname(action: ModerationAction, table: LockedTable) -> None:
    typed_names.remove(table.stored.name)
    if table.game.settings.name:  # a round, a series or a rematch has copied it
        copies = Game.objects.filter(name=table.game.settings.name, named_by=table.game.named_by)
        copies.exclude(pk=table.game.id).update(name="")
    table.game.change_settings(name="")


def _hide(action: ModerationAction, table: LockedTable) -> None:
    assert action.message is not None
    action.message.hidden = True
    action.message.save(update_fields=["hidden"])


def _seat(action: ModerationAction, table: LockedTable) -> PlayerRow:
    if action.player and (player := table.seat_of(action.player.pk)):
        return player
    raise Refused(Code.NOT_PLAYING)


GAME_ACTIONS: dict[ActionKind, Callable[[ModerationAction, LockedTable], None]] = {
    ActionKind.PAUSE: _pause,
    ActionKind.RESUME: _resume,
    ActionKind.MORE_TIME: _give_time,
    ActionKind.TIME_OUT: _time_out,
    ActionKind.REPLACE: _replace,
    ActionKind.REMOVE: _remove,
    ActionKind.END: _end,
    ActionKind.ANNUL: _annul,
    ActionKind.UNNAME: _unname,
    ActionKind.HIDE: _hide,
}
