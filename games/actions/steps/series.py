"""The rows of a series' next game."""

from collections.abc import Sequence
from datetime import datetime

from games import store
from games.actions import typed_names
from games.models import Game, Player
from games.models.game import columns
from unosite.accounts.models import User

_OF_A_SEAT = (
    *("person", "name", "bot", "score", "page_heard_at", "order_cut", "order_forced", "order_uno"),
    *("slap_ms", "slap_uses", "try_offered"),
)


def accounts_that_go_on(game: Game, players: Sequence[Player]) -> dict[int, User]:
    """By id. They are read afresh and stay locked, so a ban, a new name or a closing falls wholly before or after."""
    if game.group and game.group.closed_at:
        return {}
    people = {player.user_id for player in players if player.user_id}
    people -= set(game.group.removed.values_list("pk", flat=True)) if game.group else set()
    accounts = filter(None, map(store.read_user, sorted(people)))
    return {account.pk: account for account in accounts if account.is_active and not account.is_banned}


def next_game(game: Game, staying: Sequence[Player], now: datetime) -> Game:
    people = [player.user_id for player in staying if player.user_id]
    name = typed_names.if_still_good(game.name, game.named_by)
    return Game.objects.create(
        **columns(game.as_new_table()) | {"seats": len(staying), "starts_at": None, "name": name},
        named_by=game.named_by,
        group_id=game.group_id,
        rules_version=game.rules_version,
        chat_limit=game.chat_limit,
        host_id=game.host_id if game.host_id in people else people[0],
        series_id=game.series_id or game.pk,
        series_number=game.series_number + 1,
        first_game_id=game.first_game_id or game.pk,
        created_at=now,
    )


def seats_at(game: Game, staying: Sequence[Player], accounts: dict[int, User]) -> list[Player]:
    seats = [
        Player(game_id=game.pk, seat=seat, **{name: getattr(player, name) for name in _OF_A_SEAT})
        for seat, player in enumerate(staying)
    ]
    for seat, player in zip(seats, staying, strict=True):
        seat.try_offered |= player.try_reveal_at is not None  # the game's end cut it short
        if player.user_id:
            seat.user, seat.name = accounts[player.user_id], accounts[player.user_id].username
    return seats
