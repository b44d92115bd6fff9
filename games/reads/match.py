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
    under: rules.Card | None  # the top card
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
            "under": self.position.discards[-2] if len(self.position.discards) > 1 else None,
            "hands": self.position.hands,
            "exposed": sight.exposed,
            "resigned": sight.resigned,
            "slapped": sight.slapped,
            "events": self.events,
            "words": self.words,
        }


def frames_of(game: Game, seat: int | None) -> list[Frame]:
    """From one seat, the words also name the cards that it drew."""
    record = StoredRecord.model_validate(record_of(game))
    narrator = Narrator(record.players)
    opening, *positions = positions_of(record)
    frames = [Frame(0, opening, [], "")]
    # The stored events also say when a stand-in was playing.
    stored = game.moves.values_list("events", flat=True)
    for number, (position, events, move) in enumerate(zip(positions, stored, record.moves, strict=True), 1):
        public = rules.see_events(events, None)
        lines = narrator.tell(_with_own_draws(public, events, seat)) or [narrator.tell_slap(move.seat, move.ms)]
        frames.append(Frame(number, position, public, " ".join(lines)))
    return frames


def _with_own_draws(
    public: list[rules.GameEvent], events: list[rules.GameEvent], seat: int | None
) -> list[rules.GameEvent]:
    """Whether a card was planned stays its player's own secret."""
    own = rules.see_events(events, seat)
    return [mine if mine["kind"] == "drew" else shown for shown, mine in zip(public, own, strict=True)]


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
