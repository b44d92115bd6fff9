"""Taking and giving up seats, before the deal."""

from games import bots
from games.actions.steps.table import Table
from games.models import Game, Player
from games.reads.access import still_open
from games.refusals import Refused
from unosite.accounts.models import User


def check_room(table: Table) -> None:
    if len(table.players) >= table.game.seats:
        raise Refused("table_full")


def seat_user(table: Table, user: User) -> None:
    if still_open(user).is_banned:
        raise Refused("banned")
    _seat(table, Player(user=user, person=user.pk, name=user.username))


def seat_bot(table: Table, level: bots.Level) -> None:
    taken = {player.name for player in table.players}
    name = next((name for name in bots.NAMES if name not in taken), bots.NAMES[0])
    _seat(table, Player(name=name, bot=level))


def give_up(table: Table, leaver: Player) -> None:
    """A host who goes hands the table to the next person. With nobody left, it is closed."""
    table.players.remove(leaver)
    if leaver.user_id:
        table.game.involved.add(leaver.user_id)
    leaver.delete()
    for player in table.players[leaver.seat :]:
        player.seat -= 1
        player.save(update_fields=["seat"])
    table.touch()
    people = [player.user_id for player in table.players if player.user_id]
    if not people:
        table.end(Game.Status.ABANDONED)
    elif table.game.host_id not in people:
        table.game.host_id = people[0]


def remove(table: Table, player: Player) -> None:
    """They still have the table's link, so they are kept out until the host invites them by name."""
    if player.user_id:
        table.game.removed.add(player.user_id)
    give_up(table, player)


def _seat(table: Table, player: Player) -> None:
    check_room(table)
    player.game, player.seat = table.game, len(table.players)
    player.save()
    table.players.append(player)
    table.touch()
    if table.game.start_when_full and len(table.players) == table.game.seats:
        table.deal()
