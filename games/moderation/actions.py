"""A moderator's action, and those that are done to a player. Only a superuser changes an account's rights."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from allauth.account.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.logins import end_tokens
from games.accounts.models import FOR_GOOD, Banner, User
from games.engine.refusals import Code, Refused
from games.models import AuditEntry, Game, Message, Report
from games.models.moderation import MODERATORS
from games.notifications.kinds import Reported
from games.profiles import closing, game_updates
from games.profiles.services import take_name_away
from games.tables.queries import open_game_ids
from games.tables.writing.locking import LockedTable
from games.web.guards import lock_account

ActionKind = AuditEntry.Action


@dataclass(frozen=True, kw_only=True)
class ModerationAction:
    moderator: User
    kind: ActionKind
    reason: str
    game: Game | None = None
    player: User | None = None
    message: Message | None = None
    group_id: int | None = None
    report: Report | None = None  # which the action closes
    until: datetime = FOR_GOOD
    shorten: bool = False  # replace a mute or a ban that is in force, even with a shorter one
    seen: int | None = None  # the game's version on the moderator's page


def check_not_own_game(action: ModerationAction, game: Game) -> None:
    """A superuser is let through, being often a small site's only admin."""
    if not action.moderator.is_superuser and game.players.filter(user=action.moderator).exists():
        raise Refused(Code.OWN_GAME, game=f"{game}, #{game.pk}" if game.name else game)


def check_not_own_group(action: ModerationAction) -> None:
    group_id = action.group_id or (action.report and action.report.group_id)
    if group_id and not action.moderator.is_superuser and action.moderator.memberships.filter(group=group_id).exists():
        raise Refused(Code.OWN_GAME, _("You are in this group, so another moderator must do it."))


def tell_table(action: ModerationAction, table: LockedTable) -> None:
    """A moderator goes unnamed, unless they sit at the table."""
    seat = table.seat_of(action.moderator.pk)
    table.note(
        "moderated", seat.user if seat else None, action.player.as_row() if action.player else None, action=action.kind
    )


def unshortened(action: ModerationAction) -> ModerationAction:
    """A mute or a ban lasts at least as long as the one in force, unless the moderator asks to shorten that."""
    if action.player is None or action.kind not in (ActionKind.MUTE, ActionKind.BAN) or action.shorten:
        return action
    return replace(
        action,
        until=max(
            action.until, in_force_until(lock_account(action.player, is_the_caller=False), action.kind) or action.until
        ),
    )


def in_force_until(user: User, sanction: ActionKind) -> datetime | None:
    return {ActionKind.MUTE: user.muted_until, ActionKind.BAN: user.banned_until}.get(sanction)


def check_sanction(action: ModerationAction) -> None:
    user = action.player
    assert user is not None
    if user == action.moderator or ((user.is_staff or user.is_superuser) and not action.moderator.is_superuser):
        raise Refused(Code.STAFF_ONLY)
    if action.game:
        check_not_own_game(action, action.game)
    # Only running ones, or sitting down at a moderator's table would be a shield.
    running = Game.objects.filter(players__user=user, status__in=Game.RUNNING)
    for shared in running.filter(players__user=action.moderator).defer("snapshot")[:1]:
        check_not_own_game(action, shared)


def sanction(action: ModerationAction) -> None:
    """Changes the account, and leaves a pending update for each table that the player is at."""
    assert action.player is not None
    check_sanction(action)
    user = lock_account(action.player, is_the_caller=False)
    SANCTIONS[action.kind](action, user)
    game_updates.schedule(user, action.kind, open_game_ids(user), action.moderator)


def _warn(action: ModerationAction, user: User) -> None:
    user.banners.create(kind=Banner.Kind.WARNED, reason=action.reason)


def _mute(action: ModerationAction, user: User) -> None:
    User.objects.filter(pk=user.pk).update(muted_until=action.until)
    user.banners.create(kind=Banner.Kind.MUTED, reason=action.reason)


def _ban(action: ModerationAction, user: User) -> None:
    User.objects.filter(pk=user.pk).update(banned_until=action.until, logins_ended_at=timezone.now())
    if action.until != user.banned_until:  # or the one in force stays, and so does its reason
        user.banners.create(kind=Banner.Kind.BANNED, reason=action.reason)
    end_tokens(user)


def _ask_for_a_new_name(action: ModerationAction, user: User) -> None:
    if not user.must_rename:
        take_name_away(user)
        user.banners.create(kind=Banner.Kind.NEW_NAME, reason=action.reason)


def _unwarn(action: ModerationAction, user: User) -> None:
    user.banners.filter(kind=Banner.Kind.WARNED).delete()


def _unmute(action: ModerationAction, user: User) -> None:
    User.objects.filter(pk=user.pk).update(muted_until=None)
    user.banners.filter(kind=Banner.Kind.MUTED).delete()


def _unban(action: ModerationAction, user: User) -> None:
    User.objects.filter(pk=user.pk).update(banned_until=None)
    user.banners.filter(kind=Banner.Kind.BANNED).delete()


SANCTIONS: dict[ActionKind, Callable[[ModerationAction, User], None]] = {
    ActionKind.WARN: _warn,
    ActionKind.MUTE: _mute,
    ActionKind.BAN: _ban,
    ActionKind.NEW_NAME: _ask_for_a_new_name,
    ActionKind.UNWARN: _unwarn,
    ActionKind.UNMUTE: _unmute,
    ActionKind.UNBAN: _unban,
}


def check_account_change(action: ModerationAction) -> None:
    assert action.player is not None
    if not action.moderator.is_superuser or action.player == action.moderator:
        raise Refused(Code.STAFF_ONLY, _("Only a superuser can do that, and not to themselves."))
    if action.kind == ActionKind.PROMOTE and action.player.name_only:
        raise Refused(Code.NAME_ONLY, _("A moderator needs a password or a confirmed email first."))


def change_account(action: ModerationAction) -> None:
    assert action.player is not None
    check_account_change(action)
    ACCOUNT_CHANGES[action.kind](lock_account(action.player, is_the_caller=False))


def _promote(user: User) -> None:
    user.groups.add(Group.objects.get(name=MODERATORS))
    User.objects.filter(pk=user.pk).update(is_staff=True)
    user.banners.get_or_create(kind=Banner.Kind.PROMOTED)


def _demote(user: User) -> None:
    user.groups.remove(*user.groups.filter(permissions__codename="moderate"))
    user.user_permissions.remove(*user.user_permissions.filter(codename="moderate"))
    User.objects.filter(pk=user.pk, is_superuser=False).update(is_staff=False)
    user.banners.filter(kind=Banner.Kind.PROMOTED).delete()
    user.notifications.filter(kind=Reported.name).delete()


def _remove_second_factor(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    transaction.on_commit(partial(get_adapter().send_notification_mail, "second_factor_removed", user))


ACCOUNT_CHANGES: dict[ActionKind, Callable[[User], None]] = {
    ActionKind.PROMOTE: _promote,
    ActionKind.DEMOTE: _demote,
    ActionKind.REMOVE_2FA: _remove_second_factor,
    ActionKind.ERASE: closing.begin,
}
