"""A moderator's action, and those that are done to a player. Only a superuser changes an account's rights."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from allauth.account.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.contrib.auth.models import Group
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.logins import end_tokens
from games.accounts.models import FOR_GOOD, Advisory, User
from games.engine.deciding.commands import seat_of
from games.engine.refusals import Code, Refused
from games.models import AuditEntry, Game, Message, Notice, Player, Report
from games.models.moderation import MODERATORS
from games.profiles import closing, game_updates
from games.profiles.services import take_name_away
from games.tables.queries import open_game_ids
from games.tables.writing.locking import LockedTable
from games.web.guards import still_open

Action = AuditEntry.Action

Kind = Advisory.Kind


@dataclass(frozen=True, kw_only=True)
class Deed:
    moderator: User
    action: Action
    reason: str
    game: Game | None = None
    player: User | None = None
    message: Message | None = None
    group_id: int | None = None
    report: Report | None = None  # which the deed closes
    until: datetime = FOR_GOOD
    shorten: bool = False  # replace a mute or a ban that is in force, even with a shorter one
    seen: int | None = None  # the game's version on the moderator's page


def check_not_own_game(deed: Deed, players: Iterable[Player]) -> None:
    """A superuser is let through, being often a small site's only admin."""
    if not deed.moderator.is_superuser and (seat := seat_of(deed.moderator, players)):
        game = Game.objects.only("name", "lesson").get(pk=seat.game_id)
        raise Refused(Code.OWN_GAME, game=f"{game}, #{game.pk}" if game.name else game)


def check_not_own_group(deed: Deed) -> None:
    group_id = deed.group_id or (deed.report and deed.report.group_id)
    if group_id and not deed.moderator.is_superuser and deed.moderator.memberships.filter(group=group_id).exists():
        raise Refused(Code.OWN_GAME, _("You are in this group, so another moderator must do it."))


def tell_table(deed: Deed, table: LockedTable) -> None:
    """A moderator goes unnamed, unless they sit at the table."""
    named = deed.moderator if seat_of(deed.moderator, table.players) else None
    table.note("moderated", named, deed.player, action=deed.action)


def unshortened(deed: Deed) -> Deed:
    """A mute or a ban lasts at least as long as the one in force, unless the moderator asks to shorten that."""
    if deed.player is None or deed.action not in (Action.MUTE, Action.BAN) or deed.shorten:
        return deed
    return replace(
        deed,
        until=max(deed.until, in_force_until(still_open(deed.player, is_the_caller=False), deed.action) or deed.until),
    )


def in_force_until(user: User, sanction: Action) -> datetime | None:
    return {Action.MUTE: user.muted_until, Action.BAN: user.banned_until}.get(sanction)


def check_sanction(deed: Deed) -> None:
    user = deed.player
    assert user is not None
    if user == deed.moderator or ((user.is_staff or user.is_superuser) and not deed.moderator.is_superuser):
        raise Refused(Code.STAFF_ONLY)
    if deed.game:
        check_not_own_game(deed, deed.game.players.all())
    # Only running ones, or sitting down at a moderator's table would be a shield.
    running = Game.objects.filter(players__user=user, status__in=Game.RUNNING)
    check_not_own_game(deed, Player.objects.filter(game__in=running, user=deed.moderator))


def sanction(deed: Deed) -> None:
    """Changes the account, and leaves a chore for each table that the player is at."""
    assert deed.player is not None
    check_sanction(deed)
    user = still_open(deed.player, is_the_caller=False)
    SANCTIONS[deed.action](deed, user)
    game_updates.leave(user, deed.action, open_game_ids(user), deed.moderator)


def _warn(deed: Deed, user: User) -> None:
    user.advisories.create(kind=Kind.WARNED, reason=deed.reason)


def _mute(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(muted_until=deed.until)
    user.advisories.create(kind=Kind.MUTED, reason=deed.reason)


def _ban(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(banned_until=deed.until, logins_ended_at=timezone.now())
    if deed.until != user.banned_until:  # or the one in force stays, and so does its reason
        user.advisories.create(kind=Kind.BANNED, reason=deed.reason)
    end_tokens(user)


def _ask_for_a_new_name(deed: Deed, user: User) -> None:
    if not user.must_rename:
        take_name_away(user)
        user.advisories.create(kind=Kind.NEW_NAME, reason=deed.reason)


def _unwarn(deed: Deed, user: User) -> None:
    user.advisories.filter(kind=Kind.WARNED).delete()


def _unmute(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(muted_until=None)
    user.advisories.filter(kind=Kind.MUTED).delete()


def _unban(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(banned_until=None)
    user.advisories.filter(kind=Kind.BANNED).delete()


SANCTIONS: dict[Action, Callable[[Deed, User], None]] = {
    Action.WARN: _warn,
    Action.MUTE: _mute,
    Action.BAN: _ban,
    Action.NEW_NAME: _ask_for_a_new_name,
    Action.UNWARN: _unwarn,
    Action.UNMUTE: _unmute,
    Action.UNBAN: _unban,
}


def check_account_change(deed: Deed) -> None:
    assert deed.player is not None
    if not deed.moderator.is_superuser or deed.player == deed.moderator:
        raise Refused(Code.STAFF_ONLY, _("Only a superuser can do that, and not to themselves."))
    if deed.action == Action.PROMOTE and deed.player.name_only:
        raise Refused(Code.NAME_ONLY, _("A moderator needs a password or a confirmed email first."))


def change_account(deed: Deed) -> None:
    assert deed.player is not None
    check_account_change(deed)
    ACCOUNT_CHANGES[deed.action](still_open(deed.player, is_the_caller=False))


def _promote(user: User) -> None:
    user.groups.add(Group.objects.get(name=MODERATORS))
    User.objects.filter(pk=user.pk).update(is_staff=True)
    user.advisories.get_or_create(kind=Advisory.Kind.PROMOTED)


def _demote(user: User) -> None:
    user.groups.remove(*user.groups.filter(permissions__codename="moderate"))
    user.user_permissions.remove(*user.user_permissions.filter(codename="moderate"))
    User.objects.filter(pk=user.pk, is_superuser=False).update(is_staff=False)
    user.advisories.filter(kind=Advisory.Kind.PROMOTED).delete()
    user.notices.filter(kind=Notice.Kind.REPORT).delete()


def _remove_second_factor(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    get_adapter().send_notification_mail("totp_deactivated", user)


ACCOUNT_CHANGES: dict[Action, Callable[[User], None]] = {
    Action.PROMOTE: _promote,
    Action.DEMOTE: _demote,
    Action.REMOVE_2FA: _remove_second_factor,
    Action.ERASE: closing.begin,
}
