"""Inviting by username. Accepting is joining, in `seating`."""

from functools import partial

from django.db import transaction

from games import pushes
from games.actions import pacing
from games.actions.lock import LockedTable, locked
from games.actions.steps import seats
from games.deciding import outbox
from games.deciding.checks import seat_of
from games.formats.views import View
from games.models import Game
from games.reads.access import still_open, was_put_out
from games.refusals import Code, Refused
from games.rules import MIN_PLAYERS
from unosite.accounts.models import User


def invite(user: User, game_id: int, name: str) -> View:
    """Anyone at the table may invite, as anyone can pass on its link. Inviting twice tells the guest once."""
    pacing.check_pace(user, pacing.INVITATIONS)
    with locked(game_id) as table:
        table.player(user)
        table.check_waiting()
        seats.check_room(table)
        guest = User.named(name)
        if guest is None or not guest.is_active or guest.is_banned:
            raise Refused(Code.NO_SUCH_USER, name=name)
        still_open(guest, is_the_caller=False)
        if user.pk == table.game.host_id:
            table.game.removed.remove(guest)
        if user.blocked_by.contains(guest) or table.game.removed.contains(guest) or was_put_out(guest, table.game):
            raise Refused(Code.CANNOT_INVITE, name=guest.username)
        if seat_of(guest, table.players):
            raise Refused(Code.ALREADY_SEATED, name=guest.username)
        send(table, user, guest)
    return table.view(user)


def send(table: LockedTable, sender: User, guest: User) -> None:
    if table.game.invitations.get_or_create(guest=guest, defaults={"sender": sender})[1]:
        table.note("invited", sender, guest)
        outbox.post(table, "invited", [guest.pk])
        transaction.on_commit(partial(pushes.push_to_user, guest.pk, table.game.pk, awaited=False))


def decline(user: User, game_id: int) -> None:
    with locked(game_id) as table:
        if not table.game.invitations.filter(guest=user).delete()[0]:
            raise Refused(Code.NOT_FOUND)
        outbox.withdraw(table, "invited", [user.pk])
        table.note("declined", user)


def shut_out(user: User, game_id: int) -> None:
    """Of a table that waits, for someone who has been removed from its group."""
    with locked(game_id) as table:
        if table.game.status != Game.Status.WAITING:
            return
        was_invited, seat = table.game.invitations.filter(guest=user).delete()[0], seat_of(user, table.players)
        if not (was_invited or seat):
            return
        outbox.withdraw(table, "invited", [user.pk])
        table.touch()  # the waiting room lists who is invited
        if seat:
            seats.remove(table, seat)
        if not table.game.is_over:  # the others need not wait for that seat
            table.game.seats = max(table.game.seats - 1, len(table.players), MIN_PLAYERS)
            seats.deal_if_full(table)
