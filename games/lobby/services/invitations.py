"""Inviting by name, and to a rematch. Accepting is joining, in `seats`."""

from functools import partial
from random import Random

from django.db import transaction

from games.accounts.models import User
from games.engine.deciding.teams import Partnerships, in_teams
from games.engine.formats.game_view import View
from games.engine.formats.table_settings import TableSettings
from games.engine.refusals import REMOVED_FROM_THE_GROUP, Code, Refused
from games.engine.rules import MIN_PLAYERS
from games.lobby import queries
from games.lobby.services import opening, seats
from games.models import Game
from games.notifications.kinds import Invited
from games.tables import pushes, typed_names
from games.tables.queries import is_in_the_group, was_removed_from_group
from games.tables.writing.locking import LockedTable, locked
from games.web import rate_limits
from games.web.guards import lock_account


def invite(user: User, game_id: int, name: str) -> View:
    """Anyone at the table may invite, as anyone can pass on its link. Inviting twice tells the guest once."""
    rate_limits.check(user, rate_limits.INVITATIONS)
    with locked(game_id) as table:
        table.player(user)
        table.check_waiting()
        seats.check_room(table)
        guest = User.named(name)
        if guest is None or not guest.is_active or guest.is_banned:
            raise Refused(Code.NO_SUCH_USER, name=name)
        lock_account(guest, is_the_caller=False)
        if user.pk == table.game.host_id:
            table.stored.removed.remove(guest)
        if (
            user.blocked_by.contains(guest)
            or table.stored.removed.contains(guest)
            or was_removed_from_group(guest.pk, table.stored)
        ):
            raise Refused(Code.CANNOT_INVITE, name=guest.username)
        if table.seat_of(guest.pk):
            raise Refused(Code.ALREADY_SEATED, name=guest.username)
        send(table, user, guest)
    return table.view(user)


@transaction.atomic
def challenge(user: User, rival: User, wanted: TableSettings) -> Game:
    """Opens a table and invites the rival to it. If they cannot be invited, no table is left behind."""
    for account in sorted((user, rival), key=lambda each: each.pk):  # so two who challenge each other cannot deadlock
        lock_account(account, is_the_caller=account is user)
    game = opening.open_table(user, wanted, in_browser=True)
    invite(user, game.pk, rival.username)
    return game


def send(table: LockedTable, sender: User, guest: User) -> None:
    if table.stored.invitations.get_or_create(guest=guest, defaults={"sender": sender})[1]:
        table.note("invited", sender.as_row(), guest.as_row())
        Invited.post(table, [guest.pk])
        transaction.on_commit(partial(pushes.push_to_user, guest.pk, table.game.id, awaited=False))


def decline(user: User, game_id: int) -> None:
    with locked(game_id) as table:
        if not table.stored.invitations.filter(guest=user).delete()[0]:
            raise Refused(Code.NOT_FOUND)
        Invited.withdraw(table, [user.pk])
        table.note("declined", user.as_row())


def shut_out(user: User, game_id: int) -> None:
    """Of a table that waits, for someone who has been removed from its group."""
    with locked(game_id) as table:
        if table.game.status != "waiting":
            return
        was_invited, seat = table.stored.invitations.filter(guest=user).delete()[0], table.seat_of(user.pk)
        if not (was_invited or seat):
            return
        Invited.withdraw(table, [user.pk])
        table.touch()  # the waiting room lists who is invited
        if seat:
            seats.keep_out(table, seat)
        if not (table.game.is_over or table.game.options.teams):  # the others need not wait for that seat
            table.game.change_settings(seats=max(table.game.settings.seats - 1, len(table.players), MIN_PLAYERS))
            seats.deal_if_full(table)


def rematch(user: User, game_id: int, *, new_partners: bool = False, in_browser: bool = False) -> Game:
    """The first to ask opens the same table again, bots and all, and so invites the others. Asking too is accepting."""
    rate_limits.check(user, rate_limits.TABLES)
    with locked(game_id) as table:
        table.player(user)
        if not table.game.is_over or table.snapshot is None:
            raise Refused(Code.NOT_OVER)
        if table.game.lesson:
            raise Refused(Code.LESSON)
        if table.game.next_game_at or table.game.next_game_id:
            raise Refused(Code.SERIES_GOES_ON)
        if was_removed_from_group(user.pk, table.stored):
            raise Refused(Code.REMOVED, REMOVED_FROM_THE_GROUP)
        again = table.stored.rematch
        if again is None or (again.is_over and again.started_at is None):
            again = _same_table(user, table, _seating(table, new_partners), in_browser)
            table.game.rematch_id = again.pk
            _invite_the_others(user, table, again)
        seats.join(user, again.pk, again.invite, in_browser=in_browser)
    return again


def _seating(table: LockedTable, new_partners: bool) -> list[int | str]:
    """Someone who was removed from the group leaves no gap, unless a team would be short."""
    game, teams = table.stored, table.game.options.teams
    if not teams:
        return [each.key for each in table.players if not (each.user and was_removed_from_group(each.user.id, game))]
    keys = [player.key for player in table.players]
    if not new_partners:
        return keys
    run = queries.run_up_to(game).filter(started_at__isnull=False).defer("snapshot").prefetch_related("players")
    past = [in_teams([player.key for player in each.players.all()], each.options.teams) for each in run.order_by("pk")]
    return Partnerships(past).freshest(keys, teams, Random())


def _same_table(host: User, table: LockedTable, seating: list[int | str], in_browser: bool) -> Game:
    game = table.stored
    if game.group and game.group.closed_at:
        raise Refused(Code.GROUP_CLOSED)
    may_name = typed_names.may_type(host, game.chat_limit) and not (game.public and host.name_only)
    name = typed_names.if_still_good(game.typed_name_for(host), game.named_by) if may_name else None
    return opening.create_table(
        host,
        game.settings.replace(name=name, seats=max(len(seating), MIN_PLAYERS), start_when_full=True, starts_at=None),
        [level for key in seating for player in table.players if player.key == key and (level := player.bot)],
        in_browser=in_browser,
        named_by=game.named_by,
        group_id=game.group_id if is_in_the_group(host, game) else None,
        first_game_id=game.first_game_id or game.pk,
        seating_order=seating,
    )


def _invite_the_others(host: User, ended: LockedTable, again: Game) -> None:
    others = User.objects.filter(seats__game=ended.game.id, is_active=True).exclude(pk=host.pk).order_by("seats__seat")
    welcome = others.exclude(blocked=host).exclude(blocked_by=host)
    guests = [guest for guest in welcome if not (guest.is_banned or was_removed_from_group(guest.pk, ended.stored))]
    if guests:
        with locked(again.pk) as table:
            for guest in guests:
                send(table, host, guest)
