"""What moderators do. Each deed is one transaction with its audit entry, and reaches a game through its lock."""

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Advisory
from games.engine.refusals import Code, Refused
from games.models import AuditEntry, Notice, Report
from games.moderation import actions, game_actions
from games.moderation.actions import Action, Deed, check_not_own_game, check_not_own_group
from games.profiles import closing, game_updates
from games.tables.writing.locking import locked


def moderate(deed: Deed) -> None:
    _do(deed)
    if deed.action in actions.SANCTIONS and deed.player:
        game_updates.finish(deed.player)
    elif deed.action == Action.ERASE and deed.player:
        closing.close_account(deed.player)


def obstacle_to(deed: Deed) -> Refused | None:
    """Why this moderator may not do it, whatever state its game is in. It changes nothing."""
    try:
        check_not_own_group(deed)
        if deed.game and (deed.report or deed.action in game_actions.GAME_ACTIONS):
            check_not_own_game(deed, deed.game.players.all())
        for kind in (actions, actions):
            if deed.action in kind.DEEDS:
                kind.check(deed)
    except Refused as refused:
        return refused
    return None


@transaction.atomic
def _do(deed: Deed) -> None:
    if not deed.moderator.has_perm("games.moderate"):
        raise Refused(Code.NOT_MODERATOR)
    check_not_own_group(deed)
    deed = actions.unshortened(deed)
    if deed.report:
        close_report(deed, deed.report)
    if deed.action in game_actions.GAME_ACTIONS:
        assert deed.game is not None
        with locked(deed.game.pk, even_if_broken=deed.action in (Action.END, Action.HIDE)) as table:
            game_actions.do(deed, table)
    elif deed.action in actions.SANCTIONS:
        actions.sanction(deed)
    elif deed.action in actions.ACCOUNT_CHANGES:
        actions.change_account(deed)
    AuditEntry.objects.create(
        at=timezone.now(),
        moderator_id=deed.moderator.pk,
        action=deed.action,
        game_id=deed.game.pk if deed.game else None,
        player_id=deed.player.pk if deed.player else None,
        group_id=deed.group_id,
        message_id=deed.message.pk if deed.message else None,
        report_id=deed.report.pk if deed.report else None,
        until=deed.until if deed.action in (Action.MUTE, Action.BAN) else None,
        reason=deed.reason,
    )


def close_report(deed: Deed, report: Report) -> None:
    if report.game:
        check_not_own_game(deed, report.game.players.all())
    dismissed = deed.action == Action.DISMISS
    status = Report.Status.DISMISSED if dismissed else Report.Status.ACTED
    if not Report.objects.filter(pk=report.pk, status=Report.Status.OPEN).update(status=status, kept_text=""):
        raise Refused(Code.REPORT_CLOSED)
    Notice.objects.filter(kind=Notice.Kind.REPORT, topic=report.topic).delete()
    if report.reporter:
        kind = Advisory.Kind.DISMISSED if dismissed else Advisory.Kind.ACTED
        kind = Advisory.Kind.GONE if report.about_closed_account else kind
        if not report.reporter.advisories.filter(kind=kind).exists():  # a second would say the same
            report.reporter.advisories.create(kind=kind)
