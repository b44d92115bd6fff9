"""Taking and giving up seats, and starting or cancelling the table."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils import timezone
from django.utils.crypto import constant_time_compare

from games.accounts.models import Banner, User
from games.accounts.names import fold
from games.engine import bots
from games.engine.deciding.absence import give_up
from games.engine.deciding.state import PlayerRow, UserRow
from games.engine.formats.game_view import View
from games.engine.refusals import REMOVED_FROM_THE_GROUP, Code, Refused, uneven_teams
from games.engine.rules import MAX_PLAYERS, Objection
from games.notifications.kinds import Invited
from games.tables import store
from games.tables.queries import check_may_watch, read_admission, was_removed_from_group
from games.tables.writing.locking import LockedTable, locked


@contextmanager
def hosting(user: User, game_id: int, now: datetime | None = None) -> Iterator[LockedTable]:
    """Holds the game's lock, for what only its host may do, and only before the deal."""
    with locked(game_id, now=now) as table:
        table.host(user)
        table.check_waiting()
        yield table


def join(
    user: User, game_id: int, invite: str | None = None, *, now: datetime | None = None, in_browser: bool = False
) -> View:
    """Joining a table where one already sits changes nothing. A seat taken `in_browser` cuts in for its player."""
    with locked(game_id, now=now) as table:
        admission = read_admission(game_id, user.pk)
        if admission.is_invited:
            table.stored.invitations.filter(guest=user).delete()
            Invited.withdraw(table, [user.pk])
        elif not constant_time_compare(invite or "", table.game.invite):
            check_may_watch(user, table.stored, is_seated=table.seat_of(user.pk) is not None)
            if admission.is_rematch and not table.seat_of(user.pk):
                raise Refused(Code.REMATCH_ONLY)
        if table.seat_of(user.pk) is None:
            table.check_waiting()
            if admission.is_blocked:
                raise Refused(Code.BLOCKED)
            if admission.was_removed:
                raise Refused(Code.REMOVED)
            if was_removed_from_group(user.pk, table.stored):
                raise Refused(Code.REMOVED, REMOVED_FROM_THE_GROUP)
            seat_user(table, user, in_browser=in_browser)
    return table.view(user)


def add_bot(user: User, game_id: int, level: bots.Level) -> View:
    with hosting(user, game_id) as table:
        seat_bot(table, level)
    return table.view(user)


def leave(user: User, game_id: int) -> None:
    with locked(game_id) as table:
        player = table.player(user)
        table.check_waiting()
        give_up(table, player)


def remove(user: User, game_id: int, name: str) -> View:
    """By name, since seat numbers shift whenever someone leaves."""
    with hosting(user, game_id) as table:
        player = player_named(table, name)
        if player.user_id == user.pk:
            raise Refused(Code.REMOVE_SELF)
        keep_out(table, player)
    return table.view(user)


def cancel(user: User, game_id: int) -> View:
    with hosting(user, game_id) as table:
        table.end("abandoned")
        table.closed_by = user.pk
        for user_id in set(table.user_ids) - {user.pk}:
            Banner.objects.create(user_id=user_id, kind=Banner.Kind.CANCELLED, reason=f"#{game_id}")
    return table.view(user)


def start(user: User, game_id: int, *, now: datetime | None = None) -> View:
    with hosting(user, game_id, now) as table:
        table.deal()
        if table.game.settings.starts_at:
            table.summon()
    return table.view(user)


def player_named(table: LockedTable, name: str) -> PlayerRow:
    player = next((player for player in table.players if fold(player.name) == fold(name)), None)
    if player is None and (renamed := User.named(name)):
        player = table.seat_of(renamed.pk)
    if player is None:
        raise Refused(Objection.NO_SUCH_SEAT)
    return player


def check_room(table: LockedTable) -> None:
    if table.is_full:
        raise Refused(Code.TABLE_FULL)


def account_of(user: User) -> UserRow:
    """Read afresh, and locked, so that a closing or a ban falls wholly before the seating or after it."""
    if account := store.read_user(user.pk):
        return account
    raise Refused(Code.UNAUTHORIZED)


def seat_user(table: LockedTable, user: User, *, in_browser: bool) -> None:
    account = account_of(user)
    if account.is_banned(timezone.now()):
        raise Refused(Code.BANNED)
    player = PlayerRow(user=account, person=user.pk, name=account.username)
    if ms := table.game.slaps_of_leavers.get(str(user.pk)):
        player.slap_ms, player.try_offered = ms, False
    if in_browser:
        player.order_cut, player.page_heard_at = table.over_days, table.now
    _seat(table, player)


def seat_bot(table: LockedTable, level: bots.Level) -> None:
    taken = {player.name for player in table.players}
    of_the_last_game = [key for key in table.game.seating_order if key in bots.NAMES]
    name = next((name for name in (*of_the_last_game, *bots.NAMES) if name not in taken), bots.NAMES[0])
    _seat(table, PlayerRow(name=name, bot=level))


def fill_with_bots(table: LockedTable, players: int = 0) -> None:
    """Up to that many players, and on until the teams are equal, for which it may take more seats."""
    options = table.game.options
    needed = options.players_needed(max(players, len(table.players)))
    if needed > MAX_PLAYERS:
        raise uneven_teams(options, len(table.players))
    table.game.change_settings(seats=max(table.game.settings.seats, needed))
    while len(table.players) < needed:
        seat_bot(table, "normal")


def keep_out(table: LockedTable, player: PlayerRow) -> None:
    """They still have the table's link, so they are kept out until the host invites them by name."""
    if player.user_id:
        table.stored.removed.add(player.user_id)
    give_up(table, player)


def _seat(table: LockedTable, player: PlayerRow) -> None:
    check_room(table)
    player.seat = _seat_for(table, player)
    for other in table.players[player.seat :]:
        other.seat += 1
    table.players.insert(player.seat, player)
    deal_if_full(table)


def deal_if_full(table: LockedTable) -> None:
    if table.game.settings.start_when_full and table.is_full and table.can_deal:
        table.deal()
        if table.game.play_now:
            table.summon()


def _seat_for(table: LockedTable, player: PlayerRow) -> int:
    """The last, or else the one that is kept for them. A newcomer then takes the place of someone who is missing."""
    order, seated = list(table.game.seating_order), [each.key for each in table.players]
    if not order:
        return len(seated)
    if player.key not in order:
        awaited = set(table.stored.invitations.values_list("guest", flat=True))
        missing = sorted((key for key in order if key not in seated), key=lambda key: key in awaited)
        if missing:
            order[order.index(missing[0])] = player.key
        else:
            order.append(player.key)
        table.game.seating_order = order
    return sum(key in seated for key in order[: order.index(player.key)])
