"""An ended game, move by move. Its seed is public by then, so every hand is."""

from typing import NamedTuple, cast

from typing_extensions import TypedDict

from games import rules
from games.formats.records import StoredRecord
from games.formats.views import Piles
from games.models import Game
from games.reads.logs import positions_of, record_of
from games.rules.cards import Cards
from games.words.events import Narrator

MOMENTS = ("cut", "slap_lost", "swapped", "caught", "challenged")


class ShownFrame(TypedDict):
    """A frame, as the replay's script gets it."""

    table: Piles
    hands: tuple[Cards, ...]
    exposed: list[int]
    resigned: tuple[int, ...]
    slapped: list[int]
    events: list[rules.Event]
    words: str


class Frame(NamedTuple):
    number: int  # 0 is the deal
    position: rules.Position
    events: list[rules.GameEvent]
    words: str

    def as_json(self) -> ShownFrame:
        sight = rules.see(self.position, None)
        return {
            "table": cast(Piles, {name: getattr(sight, name) for name in Piles.__annotations__}),
            "hands": self.position.hands,
            "exposed": sight.exposed,
            "resigned": sight.resigned,
            "slapped": sight.slapped,
            "events": self.events,
            "words": self.words,
        }


def frames_of(game: Game) -> list[Frame]:
    record = StoredRecord.model_validate(record_of(game))
    narrator = Narrator(record.players)
    opening, *positions = positions_of(record)
    frames = [Frame(0, opening, [], "")]
    # The stored events also say when a stand-in was playing.
    stored = game.moves.values_list("events", flat=True)
    for number, (position, events) in enumerate(zip(positions, stored, strict=True), 1):
        public = rules.see_events(events, None)
        frames.append(Frame(number, position, public, " ".join(narrator.tell(public))))
    return frames


def moments(frames: list[Frame]) -> list[Frame]:
    return [frame for frame in frames if any(event["kind"] in MOMENTS for event in frame.events)]


def largest_debt(frames: list[Frame]) -> Frame | None:
    frame = max(frames, key=lambda frame: frame.position.owed)
    return frame if frame.position.owed else None


def hand_sizes(frames: list[Frame]) -> list[list[int]]:
    """By seat, then by move. A seat's list stops where it resigns, since an empty hand would read as a win."""
    return [
        [len(frame.position.hands[seat]) for frame in frames if seat not in frame.position.resigned]
        for seat in frames[0].position.playing
    ]
