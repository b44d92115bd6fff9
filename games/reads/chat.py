from django.db.models import QuerySet

from games.formats.views import ChatLine
from games.models import Game, Message
from unosite.accounts.models import User

RECENT_MESSAGES = 30


def recent(game: Game, seats: dict[int, int]) -> list[ChatLine]:
    """`seats` is by user id."""
    # The bound keeps a message that is committed between two reads out of the older version's view.
    newest = game.messages.filter(number__lte=game.version, hidden=False).order_by("-number")
    return _lines(newest[:RECENT_MESSAGES], seats)[::-1]


def between(game: Game, seats: dict[int, int], after: int, last: int) -> list[ChatLine]:
    return _lines(game.messages.filter(number__gt=after, number__lte=last, hidden=False), seats)


def unblocked(user: User, lines: list[ChatLine]) -> list[ChatLine]:
    return [line for line in lines if line["name"] not in user.blocked_names]


def _lines(messages: QuerySet[Message], seats: dict[int, int]) -> list[ChatLine]:
    rows = messages.values_list("number", "author_id", "author__username", "text", "at", "talk")
    return [
        ChatLine(number=number, seat=seats.get(author), name=name, text=text, at=at.isoformat(), talk=talk)
        for number, author, name, text, at, talk in rows
    ]
