from collections.abc import Iterable
from typing import Any

from django.db.models import F

from games import store
from games.deciding.state import PlayerRow
from games.deciding.table import RECENT_MESSAGES
from games.formats.answers import ChatPage
from games.formats.views import ChatLine
from games.models import Game, Message
from games.reads.access import game_to_watch
from games.words.phrases import PHRASES
from unosite.accounts.models import User


def page_before(game: Game, seats: dict[int, int], before: int) -> tuple[list[ChatLine], int | None]:
    """The messages just under that number, and the `before` of the page that is older still. `seats` is by user id.

    A message that is committed between two reads stays out of the older version's.
    """
    # One more than a page, to learn whether there are older ones.
    rows = store.read_messages(game.pk, min(before, game.version + 1), RECENT_MESSAGES + 1) if game.has_chat else []
    lines = _lines(reversed(rows[:RECENT_MESSAGES]), seats)
    return lines, lines[0]["number"] if len(rows) > RECENT_MESSAGES else None


def last_page(game: Game, players: Iterable[PlayerRow]) -> ChatPage:
    seats = {player.user_id: player.seat for player in players if player.user_id}
    lines, older = page_before(game, seats, game.version + 1)
    return {"items": lines, "older_chat": older}


def page_for(user: User, game_id: int, before: int | None) -> ChatPage:
    game = game_to_watch(user, game_id)
    seats = {player.user_id: player.seat for player in game.players.all() if player.user_id}
    lines, older = page_before(game, seats, before or game.version + 1)
    return {"items": unblocked(user, lines), "older_chat": older}


def between(game: Game, seats: dict[int, int], after: int, last: int) -> list[ChatLine]:
    shown = game.messages.filter(hidden=False, number__gt=after, number__lte=last)
    return _lines(shown.annotate(name=F("author__username")), seats)


def unblocked(user: User, lines: list[ChatLine]) -> list[ChatLine]:
    """As that user reads them, with set phrases in the language of their request or socket."""
    shown = (line for line in lines if line["name"] not in user.blocked_names)
    return [{**line, "text": str(PHRASES[phrase])} if (phrase := line.get("phrase")) else line for line in shown]


def _lines(rows: Iterable[Any], seats: dict[int, int]) -> list[ChatLine]:
    return [
        ChatLine(
            number=row.number,
            seat=seats.get(row.author_id),
            name=row.name,
            text=row.text,
            phrase=row.phrase or None,
            at=row.at.isoformat(),
            talk=row.talk,
        )
        for row in rows
    ]


def was_said(user: User, game_id: int, client_id: str | None) -> bool:
    return client_id is not None and Message.objects.filter(game=game_id, author=user, client_id=client_id).exists()
