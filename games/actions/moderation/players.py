from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from games.actions.lock import locked
from games.actions.moderation.deeds import Action, Deed, check_not_own_game, tell_table
from games.actions.steps import absence, seats
from games.actions.steps.table import Table
from games.models import Game
from games.reads import lists
from games.reads.access import seat_of
from games.refusals import Refused
from unosite.accounts.models import Advisory, User
from unosite.accounts.recovery import end_tokens

Kind = Advisory.Kind


def unshortened(deed: Deed) -> Deed:
    """A mute or a ban lasts at least as long as the one in force, unless the moderator asks to shorten that."""
    if deed.player is None or deed.action not in (Action.MUTE, Action.BAN) or deed.shorten:
        return deed
    return replace(deed, until=max(deed.until, in_force_until(deed.player.locked(), deed.action) or deed.until))


def in_force_until(user: User, sanction: Action) -> datetime | None:
    return {Action.MUTE: user.muted_until, Action.BAN: user.banned_until}.get(sanction)


def do(deed: Deed) -> None:
    """Changes the account, and tells each table that the player is at."""
    user = deed.player
    assert user is not None
    if user == deed.moderator or ((user.is_staff or user.is_superuser) and not deed.moderator.is_superuser):
        raise Refused("staff_only")
    if deed.game:
        check_not_own_game(deed, deed.game.players.all())
    DEEDS[deed.action](deed, user)
    for game_id in lists.open_game_ids(user):
        with locked(game_id) as table:
            # Or sitting down at a moderator's table would be a shield.
            if table.snapshot:
                check_not_own_game(deed, table.players)
            tell_table(deed, table)
            if deed.action == Action.BAN:
                _leave_table(table, user)


def _leave_table(table: Table, user: User) -> None:
    """A stand-in takes a running game, so that lifting the ban gives the seat back."""
    player = seat_of(user, table.players)
    if player is None or table.game.is_over:
        return
    if table.game.status == Game.Status.WAITING:
        seats.give_up(table, player)
    else:
        absence.send_away(table, player)


def _warn(deed: Deed, user: User) -> None:
    user.advisories.create(kind=Kind.WARNED, reason=deed.reason)


def _mute(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(muted_until=deed.until)
    user.advisories.create(kind=Kind.MUTED, reason=deed.reason)


def _ban(deed: Deed, user: User) -> None:
    User.objects.filter(pk=user.pk).update(banned_until=deed.until, logins_ended_at=timezone.now())
    user.advisories.create(kind=Kind.BANNED, reason=deed.reason)
    end_tokens(user)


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
    Action.UNWARN: _unwarn,
    Action.UNMUTE: _unmute,
    Action.UNBAN: _unban,
}
