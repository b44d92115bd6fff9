"""Taking and giving up seats, before the deal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from games import bots, store
from games.deciding import outbox
from games.models import Player
from games.refusals import Code, Refused
from unosite.accounts.models import User

if TYPE_CHECKING:
    from games.actions.lock import LockedTable


def check_room(table: LockedTable) -> None:
    if len(table.players) >= table.game.seats:
        raise Refused(Code.TABLE_FULL)


def account_of(user: User) -> User:
    """Read afresh, and locked, so that a closing or a ban falls wholly before the seating or after it."""
    if account := store.read_user(user.pk):
        return account
    raise Refused(Code.UNAUTHORIZED)


def seat_user(table: LockedTable, user: User, *, in_browser: bool) -> None:
    account = account_of(user)
    if account.is_banned:
        raise Refused(Code.BANNED)
    player = Player(user=account, person=user.pk, name=account.username)
    if ms := table.game.slaps_of_leavers.get(str(user.pk)):
        player.slap_ms, player.try_offered = ms, False
    if in_browser:
        player.order_cut, player.page_heard_at = table.over_days, table.now
    _seat(table, player)


def seat_bot(table: LockedTable, level: bots.Level) -> None:
    taken = {player.name for player in table.players}
    of_the_last_game = [key for key in table.game.seating_order if key in bots.NAMES]
    name = next((name for name in (*of_the_last_game, *bots.NAMES) if name not in taken), bots.NAMES[0])
    _seat(table, Player(name=name, bot=level))


def give_up(table: LockedTable, leaver: Player) -> None:
    """A host who goes hands the table to the next person. With nobody left, it is closed."""
    table.players.remove(leaver)
    if leaver.user_id:
        table.effects.involved.add(leaver.user_id)
    if not leaver.try_offered:
        ms = leaver.slap_ms or table.game.limits.missed_slap_ms  # leaving in the middle of it is a miss
        table.game.slaps_of_leavers = {**table.game.slaps_of_leavers, str(leaver.user_id): ms}
    for player in table.players[leaver.seat :]:
        player.seat -= 1
    people = [player.user_id for player in table.players if player.user_id]
    if not people:
        table.end("abandoned")
    elif table.game.host_id not in people:
        table.game.host_id = people[0]


def remove(table: LockedTable, player: Player) -> None:
    """They still have the table's link, so they are kept out until the host invites them by name."""
    if player.user_id:
        table.game.removed.add(player.user_id)
    give_up(table, player)


def _seat(table: LockedTable, player: Player) -> None:
    check_room(table)
    player.game_id, player.seat = table.game.pk, _seat_for(table, player)
    for other in table.players[player.seat :]:
        other.seat += 1
    table.players.insert(player.seat, player)
    deal_if_full(table)


def deal_if_full(table: LockedTable) -> None:
    if table.game.start_when_full and len(table.players) == table.game.seats:
        table.deal()
        if table.game.play_now:
            outbox.summon(table)
        elif table.game.first_game_id or table.game.starts_at:  # those who sat down first may have gone to wait
            outbox.post(table, "dealt", [player.user_id for player in table.before.players if player.user_id])


def _seat_for(table: LockedTable, player: Player) -> int:
    """The last, but at a rematch the one that they had. A newcomer there takes the place of someone who is missing."""
    order, seated = list(table.game.seating_order), [each.key for each in table.players]
    if not order:
        return len(seated)
    if player.key not in order:
        awaited = set(table.game.invitations.values_list("guest", flat=True))
        missing = sorted((key for key in order if key not in seated), key=lambda key: key in awaited)
        if missing:
            order[order.index(missing[0])] = player.key
        else:
            order.append(player.key)
        table.game.seating_order = order
    return sum(key in seated for key in order[: order.index(player.key)])
