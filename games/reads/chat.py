from collections.abc import Iterable, Sequence
from typing import Any

from games.formats.views import ChatLine
from games.models import Game, Message
from unosite.accounts.models import User
from unosite.prepared import FIRST, SECOND, Select

RECENT_MESSAGES = 30

_SHOWN = Message.objects.filter(hidden=False).values_list("number", "author", "author__username", "text", "at", "talk")
# The bound keeps a message that is committed between two reads out of the older version's view.
_NEWEST = Select(lambda: _SHOWN.filter(game=FIRST, number__lte=SECOND).order_by("-number")[:RECENT_MESSAGES])


def recent(game: Game, seats: dict[int, int]) -> list[ChatLine]:
    """`seats` is by user id."""
    return _lines(reversed(_NEWEST(game.pk, game.version)), seats) if game.has_chat else []


def between(game: Game, seats: dict[int, int], after: int, last: int) -> list[ChatLine]:
    return _lines(_SHOWN.filter(game=game, number__gt=after, number__lte=last), seats)


def unblocked(user: User, lines: list[ChatLine]) -> list[ChatLine]:
    return [line for line in lines if line["name"] not in user.blocked_names]


def _lines(rows: Iterable[Sequence[Any]], seats: dict[int, int]) -> list[ChatLine]:
    return [
        ChatLine(number=number, seat=seats.get(author), name=name, text=text, at=at.isoformat(), talk=talk)
        for number, author, name, text, at, talk in rows
    ]


def was_said(user: User, game_id: int, client_id: str | None) -> bool:
    return client_id is not None and Message.objects.filter(game=game_id, author=user, client_id=client_id).exists()
