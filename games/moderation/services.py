"""What moderators do. Each action is one transaction with its audit entry, and reaches a game through its lock."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import cast

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import Banner
from games.engine import rules
from games.engine.deciding import absence, pauses, series
from games.engine.deciding.state import PlayerRow
from games.engine.deciding.teams import team_with
from games.engine.refusals import Code, Refused
from games.engine.rules import Objection
from games.lobby.services import seats
from games.models import AuditEntry, Game, Player, Report
from games.moderation import actions
from games.moderation.actions import ActionKind, ModerationAction, check_not_own_game, check_not_own_group, tell_table
from games.notifications import outbox
from games.notifications.kinds import Reported
from games.profiles import closing, game_updates
from games.tables import typed_names
from games.tables.queries import series_games
from games.tables.writing.locking import LockedTable, locked


def moderate(action: ModerationAction) -> None:
    _do(action)
    if action.kind in actions.SANCTIONS and action.player:
        game_updates.finish(action.player)
    elif action.kind == ActionKind.ERASE and action.player:
        closing.close_account(action.player)


def obstacle_to(action: ModerationAction) -> Refused | None:
    """Why this moderator may not do it, whatever state its game is in. It changes nothing."""
    try:
        check_not_own_group(action)
        if action.game and (action.report or action.kind in GAME_ACTIONS):
            check_not_own_game(action, action.game)
        if action.kind in actions.SANCTIONS:
            actions.check_sanction(action)
        elif action.kind in actions.ACCOUNT_CHANGES:
            actions.check_account_change(action)
    except Refused as refused:
        return refused
    return None


@transaction.atomic
def _do(action: ModerationAction) -> None:
    if not action.moderator.has_perm("games.moderate"):
        raise Refused(Code.NOT_MODERATOR)
    check_not_own_group(action)
    action = actions.unshortened(action)
    if action.report:
        close_report(action, action.report)
    if action.kind in GAME_ACTIONS:
        assert action.game is not None
        with locked(action.game.pk, even_if_broken=action.kind in (ActionKind.END, ActionKind.HIDE)) as table:
            _act_on_a_game(action, table)
    elif action.kind in actions.SANCTIONS:
        actions.sanction(action)
    elif action.kind in actions.ACCOUNT_CHANGES:
        actions.change_account(action)
    AuditEntry.objects.create(
        at=timezone.now(),
        moderator_id=action.moderator.pk,
        action=action.kind,
        game_id=action.game.pk if action.game else None,
        player_id=action.player.pk if action.player else None,
        group_id=action.group_id,
        message_id=action.message.pk if action.message else None,
        report_id=action.report.pk if action.report else None,
        until=action.until if action.kind in (ActionKind.MUTE, ActionKind.BAN) else None,
        reason=action.reason,
    )


def close_report(action: ModerationAction, report: Report) -> None:
    if report.game:
        check_not_own_game(action, report.game)
    dismissed = action.kind == ActionKind.DISMISS
    status = Report.Status.DISMISSED if dismissed else Report.Status.ACTED
    if not Report.objects.filter(pk=report.pk, status=Report.Status.OPEN).update(status=status, kept_text=""):
        raise Refused(Code.REPORT_CLOSED)
    outbox.withdraw(Reported, report.topic)
    if report.reporter:
        kind = Banner.Kind.DISMISSED if dismissed else Banner.Kind.ACTED
        kind = Banner.Kind.GONE if report.about_closed_account else kind
        if not report.reporter.banners.filter(kind=kind).exists():  # a second would say the same
            report.reporter.banners.create(kind=kind)


def _act_on_a_game(action: ModerationAction, table: LockedTable) -> None:
    check_not_own_game(action, table.stored)
    tell_table(action, table)
    GAME_ACTIONS[action.kind](action, table)


def _pause(action: ModerationAction, table: LockedTable) -> None:
    """It takes over any other pause, so that no player can lift it."""
    table.check_running()
    pauses.hold(table, "moderator")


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
        team = team_with(cast(int, table.game.winner), table.players, table.game.options)
        earlier = Player.objects.filter(game__next_game_id=table.game.id, game__in=series_games(table.stored))
        before = next((player.score for player in earlier if player.key in _keys(team)), 0)
        _strike_from_the_series(table, team, team[0].score - before)


def _strike_from_the_series(table: LockedTable, team: list[PlayerRow], gain: int) -> None:
    """Scores are carried from game to game. Each is held until the next is, so that none is dealt with the old one."""
    with ExitStack() as locks:
        while member := next((player for player in table.players if player.key in _keys(team)), None):
            team = team_with(member.seat, table.players, table.game.options)  # a bot may have joined it
            table.touch()
            series.strike(table.game, table.players, team, gain)
            if table.game.next_game_id is None:
                return
            table = locks.enter_context(locked(table.game.next_game_id, even_if_broken=True))


def _keys(team: list[PlayerRow]) -> list[int | str]:
    return [player.key for player in team]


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
