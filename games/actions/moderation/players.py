from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from games.actions import chores, naming
from games.actions.moderation.deeds import Action, Deed, check_not_own_game
from games.models import Game, Player
from games.reads import lists
from games.reads.access import still_open
from games.refusals import Code, Refused
from unosite.accounts.models import Advisory, User
from unosite.accounts.recovery import end_tokens

Kind = Advisory.Kind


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


def check(deed: Deed) -> None:
    user = deed.player
    assert user is not None
    if user == deed.moderator or ((user.is_staff or user.is_superuser) and not deed.moderator.is_superuser):
        raise Refused(Code.STAFF_ONLY)
    if deed.game:
        check_not_own_game(deed, deed.game.players.all())
    # Only running ones, or sitting down at a moderator's table would be a shield.
    running = Game.objects.filter(players__user=user, status__in=Game.RUNNING)
    check_not_own_game(deed, Player.objects.filter(game__in=running, user=deed.moderator))


def do(deed: Deed) -> None:
    """Changes the account, and leaves a chore for each table that the player is at."""
    assert deed.player is not None
    check(deed)
    user = still_open(deed.player, is_the_caller=False)
    DEEDS[deed.action](deed, user)
    chores.leave(user, deed.action, lists.open_game_ids(user), deed.moderator)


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
        naming.take_name_away(user)
        user.advisories.create(kind=Kind.NEW_NAME, reason=deed.reason)


def _unwarn(deed: Deed, user: User) -> None:
    user.advisories.filter(kind=Kind.WARNED).delete()


def _unmute(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(muted_until=None)
    user.advisories.filter(kind=Kind.MUTED).delete()


def _unban(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(banned_until=None)
    user.advisories.filter(kind=Kind.BANNED).delete()


DEEDS: dict[Action, Callable[[Deed, User], None]] = {
    Action.WARN: _warn,
    Action.MUTE: _mute,
    Action.BAN: _ban,
    Action.NEW_NAME: _ask_for_a_new_name,
    Action.UNWARN: _unwarn,
    Action.UNMUTE: _unmute,
    Action.UNBAN: _unban,
}
