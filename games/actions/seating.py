"""Everything before the deal: opening a table, taking and giving up seats, starting."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from games import bots, store
from games.actions import pacing, table_settings, typed_names
from games.actions.lock import locked
from games.actions.steps import seats
from games.deciding import outbox
from games.deciding.checks import seat_of
from games.formats.requests import NewTable
from games.formats.views import View
from games.models import Game
from games.models.game import columns as columns_of
from games.reads.access import check_may_watch, was_put_out
from games.refusals import REMOVED_FROM_THE_GROUP, Code, Refused
from games.rules import MIN_PLAYERS, Objection
from unosite.accounts.models import Advisory, User
from unosite.accounts.names import fold

MOST_WAITING = 50


def open_table(
    user: User,
    wanted: NewTable,
    with_bots: Sequence[bots.Level] = (),
    *,
    now: datetime | None = None,
    in_browser: bool = False,
) -> Game:
    pacing.check_pace(user, pacing.TABLES)
    wanted = wanted.model_copy(update={"name": typed_names.for_a_new_one(user, wanted.name)})
    return lay_table(user, wanted, with_bots, now=now, in_browser=in_browser, named_by=user.pk if wanted.name else None)


@transaction.atomic
def lay_table(
    user: User,
    wanted: NewTable,
    with_bots: Sequence[bots.Level],
    *,
    now: datetime | None = None,
    in_browser: bool,
    **columns: Any,
) -> Game:
    host = seats.account_of(user)
    if settings.RATE_LIMITS and Game.objects.filter(host=user, status=Game.Status.WAITING).count() >= MOST_WAITING:
        raise Refused(Code.TOO_MANY_TABLES)
    opened_at = now or timezone.now()
    table_settings.check(host, wanted, opened_at)
    game = table_settings.new_game(host=user, created_at=opened_at, **columns_of(wanted), **columns)
    with locked(game.pk, now=now) as table:
        seats.seat_user(table, user, in_browser=in_browser)
        for level in with_bots:
            seats.seat_bot(table, level)
    return table.game


@transaction.atomic
def deal_table(
    users: Sequence[User],
    wanted: NewTable,
    *,
    in_browser: Collection[int],
    now: datetime | None,
    **columns: Any,
) -> Game | None:
    """A private game for people who did not ask for it one by one, in that order. None if fewer than two can play."""
    # Locked in one order, so that two such deals cannot deadlock.
    accounts = [store.read_user(user_id) for user_id in sorted(user.pk for user in users)]
    able = {account.pk for account in accounts if account and account.is_active and not account.is_banned}
    users = [user for user in users if user.pk in able]
    if len(users) < MIN_PLAYERS:
        return None
    fixed: dict[str, object] = {"seats": len(users), "public": False, "start_when_full": True, "starts_at": None}
    fixed["name"] = typed_names.if_still_good(wanted.name, columns.get("named_by"))
    row = {"host": users[0], "created_at": now or timezone.now(), **columns_of(wanted), **fixed, **columns}
    with locked(table_settings.new_game(**row).pk, now=now) as table:
        for user in users:
            seats.seat_user(table, user, in_browser=user.pk in in_browser)
        outbox.summon(table)
    return table.game


def join(
    user: User, game_id: int, invite: str | None = None, *, now: datetime | None = None, in_browser: bool = False
) -> View:
    """Joining a table where one already sits changes nothing. A seat taken `in_browser` cuts in for its player."""
    with locked(game_id, now=now) as table:
        admission = store.read_admission(game_id, user.pk)
        if admission.is_invited:
            table.game.invitations.filter(guest=user).delete()
            outbox.withdraw(table, "invited", [user.pk])
        elif not constant_time_compare(invite or "", table.game.invite):
            check_may_watch(user, table.game, table.players)
            if admission.is_rematch and not seat_of(user, table.players):
                raise Refused(Code.REMATCH_ONLY)
        if seat_of(user, table.players) is None:
            table.check_waiting()
            if admission.is_blocked:
                raise Refused(Code.BLOCKED)
            if admission.was_removed:
                raise Refused(Code.REMOVED)
            if was_put_out(user, table.game):
                raise Refused(Code.REMOVED, REMOVED_FROM_THE_GROUP)
            seats.seat_user(table, user, in_browser=in_browser)
    return table.view(user)


def add_bot(user: User, game_id: int, level: bots.Level) -> View:
    with locked(game_id) as table:
        table.host(user)
        table.check_waiting()
        seats.seat_bot(table, level)
    return table.view(user)


def leave(user: User, game_id: int) -> None:
    with locked(game_id) as table:
        player = table.player(user)
        table.check_waiting()
        seats.give_up(table, player)


def remove(user: User, game_id: int, name: str) -> View:
    """By name, since seat numbers shift whenever someone leaves."""
    with locked(game_id) as table:
        table.host(user)
        table.check_waiting()
        player = next((player for player in table.players if fold(player.name) == fold(name)), None)
        if player is None and (renamed := User.named(name)):
            player = seat_of(renamed, table.players)
        if player is None:
            raise Refused(Objection.NO_SUCH_SEAT)
        if player.user_id == user.pk:
            raise Refused(Code.REMOVE_SELF)
        seats.remove(table, player)
    return table.view(user)


def cancel(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        table.host(user)
        table.check_waiting()
        table.end("abandoned")
        table.closed_by = user.pk
        for player in table.players:
            if player.user and player.user_id != user.pk:
                player.user.advisories.create(kind=Advisory.Kind.CANCELLED, reason=f"#{game_id}")
    return table.view(user)


def start(user: User, game_id: int, *, now: datetime | None = None) -> View:
    with locked(game_id, now=now) as table:
        table.host(user)
        table.check_waiting()
        if len(table.players) < MIN_PLAYERS:
            raise Refused(Code.TOO_FEW_PLAYERS)
        table.deal()
        if table.game.starts_at:
            outbox.summon(table)
    return table.view(user)
