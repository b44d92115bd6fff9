"""What moderators do. Each action is one transaction with its audit entry, and reaches a game through its lock."""

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Banner
from games.engine.refusals import Code, Refused
from games.models import AuditEntry, Report
from games.moderation import actions, game_actions
from games.moderation.actions import ActionKind, ModerationAction, check_not_own_game, check_not_own_group
from games.notifications import outbox
from games.notifications.kinds import Reported
from games.profiles import closing, game_updates
from games.tables.writing.locking import locked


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
        if action.game and (action.report or action.kind in game_actions.GAME_ACTIONS):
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
    if action.kind in game_actions.GAME_ACTIONS:
        assert action.game is not None
        with locked(action.game.pk, even_if_broken=action.kind in (ActionKind.END, ActionKind.HIDE)) as table:
            game_actions.do(action, table)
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
