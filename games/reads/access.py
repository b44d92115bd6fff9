"""Fetching a game and checking that the user may see it are one step, so that no caller can skip the check."""

from collections.abc import Iterable

from django.db.models import Prefetch

from games.models import Game, Player
from games.refusals import Refused
from unosite.accounts.models import User
from unosite.prepared import FIRST, Select, columns, instance

_GAME = Select(lambda: Game.objects.filter(pk=FIRST).values_list(*columns(Game)))
_LOCKED_GAME = Select(lambda: Game.objects.select_for_update().filter(pk=FIRST).values_list(*columns(Game)))
# All that a table asks of its users, in the model's order.
_OF_A_USER = (
    *("id", "is_active", "username", "time_zone", "quiet_from", "quiet_until"),
    *("present_until", "vacation_until", "muted_until", "banned_until"),
)
_PLAYERS = Select(
    lambda: Player.objects.filter(game=FIRST).values_list(*columns(Player), *(f"user__{name}" for name in _OF_A_USER))
)


def with_users() -> "Prefetch[str]":
    """A view needs each player's user, for their vacation."""
    return Prefetch("players", Player.objects.select_related("user"))


def game_and_players(game_id: int, *, lock: bool) -> tuple[Game, list[Player]]:
    """The players are a second query: joined to the first, they would be read from before the wait for the lock."""
    found = (_LOCKED_GAME if lock else _GAME)(game_id)
    if not found:
        raise Refused("not_found")
    players, split = [], len(columns(Player))
    for row in _PLAYERS(game_id):
        players.append(player := instance(Player, row[:split]))
        if player.user_id:
            player.user = instance(User, row[split:], _OF_A_USER)
    return instance(Game, found[0]), players


def seat_of(user: User, players: Iterable[Player]) -> Player | None:
    return next((player for player in players if player.user_id == user.pk), None)


def check_may_watch(user: User, game: Game, players: Iterable[Player]) -> None:
    """To a stranger, a private table is no different from one that does not exist."""
    if not game.public and seat_of(user, players) is None:
        raise Refused("not_found")


def game_to_watch(user: User, game_id: int) -> Game:
    game = Game.objects.filter(pk=game_id).prefetch_related(with_users()).first()
    if game is None:
        raise Refused("not_found")
    check_may_watch(user, game, game.players.all())
    return game


def user_named(name: str) -> User:
    user = User.named(name)
    if user is None:
        raise Refused("no_such_user", name=name)
    return user


def game_by_invite(invite: str) -> Game:
    game = Game.objects.filter(invite=invite).prefetch_related(with_users()).first()
    if game is None:
        raise Refused("not_found")
    return game


def still_open(user: User, *, is_the_caller: bool = True) -> User:
    """Read afresh, and locked until the transaction ends, so that a closing or a ban falls wholly before or after."""
    found = User.objects.select_for_update(no_key=True).filter(pk=user.pk, closing=False).first()
    if found is None:
        raise Refused("unauthorized") if is_the_caller else Refused("no_such_user", name=user.username)
    return found
