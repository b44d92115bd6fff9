"""A game's moves and chat in one list, for moderators. The moves are as a spectator saw them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.models import Game, Message, Move
from games.rules import see_events
from games.words.events import Narrator

AROUND = 15
VERSIONS_IN_A_PAGE = 200


class Line(NamedTuple):
    at: datetime
    words: str
    message: Message | None = None


def timeline(game: Game, around: datetime | None = None, *, before: int | None = None) -> list[Line]:
    """All of it, the lines on each side of a moment, or the page of the versions just under `before`."""
    moves, messages = game.moves.all(), game.messages.select_related("author")
    if before is not None:
        page = (before - VERSIONS_IN_A_PAGE, before - 1)
        return _lines(game, moves.filter(version__range=page), messages.filter(number__range=page))
    if around is None:
        return _lines(game, moves, messages)
    most = 5 * AROUND  # a slap is a move with no words
    earlier = _lines(game, *(rows.filter(at__lte=around).reverse()[:most][::-1] for rows in (moves, messages)))
    later = _lines(game, *(rows.filter(at__gt=around)[:most] for rows in (moves, messages)))
    return earlier[-AROUND:] + later[:AROUND]


def _lines(game: Game, moves: Iterable[Any], messages: Iterable[Any]) -> list[Line]:
    narrator = Narrator([player.name for player in game.players.all()])
    lines = [Line(move.at, words) for move in moves if (words := _told(narrator, move))]
    lines += [Line(message.at, message.text, message) for message in messages]
    return sorted(lines, key=lambda line: line.at)


def _told(narrator: Narrator, move: Move) -> str:
    try:
        return " ".join(narrator.tell(see_events(move.events, None)))
    except (LookupError, TypeError, AttributeError):
        return _("This move is unreadable.")  # a broken game's page must open, to end it
