"""A game's moves and chat in one list, for moderators. The moves are as a spectator saw them."""

from datetime import datetime
from typing import NamedTuple

from games.models import Game, Message
from games.rules import see_events
from games.words.events import Narrator

AROUND = 15


class Line(NamedTuple):
    at: datetime
    words: str
    message: Message | None = None


def timeline(game: Game, around: datetime | None = None) -> list[Line]:
    narrator = Narrator([player.name for player in game.players.all()])
    moves = ((at, narrator.tell(see_events(events, None))) for at, events in game.moves.values_list("at", "events"))
    lines = [Line(at, " ".join(told)) for at, told in moves if told]
    lines += [Line(message.at, message.text, message) for message in game.messages.select_related("author")]
    lines.sort(key=lambda line: line.at)
    if around is None:
        return lines
    middle = sum(line.at <= around for line in lines)
    return lines[max(0, middle - AROUND) : middle + AROUND]
