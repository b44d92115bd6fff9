"""A game's moves and chat in one list, for moderators. The moves are as a spectator saw them."""

from datetime import datetime
from typing import NamedTuple

from games.models import Game, Message
from games.rules import see_events
from games.words.events import Narrator

AROUND = 15


class Happening(NamedTuple):
    at: datetime
    words: str
    message: Message | None = None


def timeline(game: Game, around: datetime | None = None) -> list[Happening]:
    narrator = Narrator([player.name for player in game.players.all()])
    moves = ((at, narrator.tell(see_events(events, None))) for at, events in game.moves.values_list("at", "events"))
    happenings = [Happening(at, " ".join(lines)) for at, lines in moves if lines]
    happenings += [Happening(message.at, message.text, message) for message in game.messages.select_related("author")]
    happenings.sort(key=lambda happening: happening.at)
    if around is None:
        return happenings
    middle = sum(happening.at <= around for happening in happenings)
    return happenings[max(0, middle - AROUND) : middle + AROUND]
