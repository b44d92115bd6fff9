"""Fetching a game and checking that the user may see it are one step, so that no caller can skip the check."""

from collections.abc import Iterable

from django.db.models import Prefetch

from games import store
from games.deciding import checks
from games.deciding.checks import seat_of
from games.models import Game, Player
from games.refusals import Code, Refused
from unosite.accounts.models import User


def with_users() -> "Prefetch[str]":
    """A view needs each player's user, for their face and their vacation."""
    return Prefetch("players", Player.objects.select_related("user"))


def game_and_players(game_id: int, *, lock: bool) -> tuple[Game, list[Player]]:
    """The players are a second query: joined to the first, they would be read from before the wait for the lock."""
    return store.read_game(game_id, lock=lock), store.read_players(game_id)


def check_may_watch(user: User, game: Game, players: Iterable[Player]) -> None:
    """Besides its players, a private table is open to the members of its group."""
    if not (game.group_id and seat_of(user, players) is None and is_in_the_group(user, game)):
        checks.check_may_watch(user, game, players)


def is_in_the_group(user: User, game: Game) -> bool:
    return game.group_id is not None and user.memberships.filter(group=game.group_id).exists()


def was_put_out(user: User, game: Game) -> bool:
    """Of the game's group, by an organiser."""
    return game.group is not None and game.group.removed.contains(user)


def game_to_watch(user: User, game_id: int) -> Game:
    game = Game.objects.filter(pk=game_id).prefetch_related(with_users()).first()
    if game is None:
        raise Refused(Code.NOT_FOUND)
    check_may_watch(user, game, game.players.all())
    return game


def user_named(name: str) -> User:
    user = User.named(name)
    if user is None:
        raise Refused(Code.NO_SUCH_USER, name=name)
    return user


def game_by_invite(invite: str) -> Game:
    game = Game.objects.filter(invite=invite).prefetch_related(with_users()).first()
    if game is None:
        raise Refused(Code.NOT_FOUND)
    return game


def still_open(user: User, *, is_the_caller: bool = True) -> User:
    """Read afresh, and locked until the transaction ends, so that a closing or a ban falls wholly before or after."""
    found = User.objects.select_for_update(no_key=True).filter(pk=user.pk, closing=False).first()
    if found is None:
        raise Refused(Code.UNAUTHORIZED) if is_the_caller else Refused(Code.NO_SUCH_USER, name=user.username)
    return found
