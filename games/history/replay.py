"""An ended game, move by move, and its best moment. Its seed is public by then, so every hand is."""

from dataclasses import fields
from typing import Literal, NamedTuple, cast

from django.utils.translation import gettext as _
from pydantic import ValidationError
from typing_extensions import TypedDict

from games.accounts.models import User
from games.engine import rules
from games.engine.formats.game_view import Piles
from games.engine.formats.records import StoredRecord
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.engine.rules.cards import Cards
from games.models import Game
from games.tables.queries import game_to_watch, is_in_the_group, record_of
from games.web.log_text import Narrator

A_PHOTO_FINISH_MS = 60
A_HEAVY_DEBT = 6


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
    opening, *positions = record.positions()
    frames = [Frame(0, opening, [], " ".join([_("The cards are dealt."), *narrator.tell_opening(game)]))]
    # The stored events also say when a stand-in was playing.
    stored = game.moves.values_list("events", flat=True)
    for number, (position, events, move) in enumerate(zip(positions, stored, record.moves, strict=True), 1):
        public = rules.see_events(events, None)
        lines = [line for event in _with_own_draws(public, events, seat) for line in _tell(narrator, event)]
        frames.append(Frame(number, position, public, " ".join(lines) or narrator.tell_slap(move.seat, move.ms)))
    return frames


def _tell(narrator: Narrator, event: rules.GameEvent) -> list[str]:
    """A slap's times and its cost are left out, since they stand by the seats."""
    if event["kind"] == "drew" and event["why"] == "slap" and not event.get("cards"):
        return []
    if event["kind"] != "slap_lost":
        return narrator.tell([event])
    was_slow = event["times"][event["seat"]] is not None
    sentence = _("%(name)s was the last to slap.") if was_slow else _("%(name)s missed the slap.")
    return [sentence % {"name": narrator.names[event["seat"]]}]


def _with_own_draws(
    public: list[rules.GameEvent], events: list[rules.GameEvent], seat: int | None
) -> list[rules.GameEvent]:
    """Whether a card was planned stays its player's own secret."""
    own = rules.see_events(events, seat)
    return [mine if mine["kind"] == "drew" else shown for shown, mine in zip(public, own, strict=True)]


def difference(game: Game) -> str | None:
    """How a dealt game's snapshot differs from a replay of its log, in words that give no card away."""
    try:
        snapshot = Snapshot.from_json(game.snapshot)
    except UnreadableSnapshot:
        return "its snapshot is unreadable"
    try:
        record = record_of(game)
        if game.status != Game.Status.FINISHED:
            # Moves may have been made since the row was read.
            del record["moves"][snapshot.moves :]
        replay = StoredRecord.model_validate(record).replay()
    except (ValidationError, TypeError, KeyError, AttributeError):
        return "its log is unreadable"
    if replay.refused:
        return f"move {replay.refused} is illegal ({replay.objection})"
    if len(record["moves"]) != snapshot.moves:
        return f"its log has {len(record['moves'])} moves and its snapshot {snapshot.moves}"
    names = [field.name for field in fields(replay.position)]
    if wrong := [name for name in names if getattr(replay.position, name) != getattr(snapshot.position, name)]:
        return f"its snapshot differs in {', '.join(wrong)}"
    return None


class Moment(TypedDict):
    move: int
    words: str


class GameResult(TypedDict):
    """What an ended game meant for the caller."""

    entered: bool  # until it is, a moment after its last move, the rating is not known
    rating: int | None  # null in a game that was not rated
    rating_change: int | None
    best_moment: Moment | None
    rematch: Literal["open", "yours", "to_watch", "missed"] | None  # the last three once it has been dealt


def result_for(user: User, game_id: int) -> GameResult:
    game = game_to_watch(user, game_id)
    if not game.is_over:
        raise Refused(Code.RECORD_SECRET)
    result, me = game.results.filter(user=user).first(), game.seat_of(user)
    return {
        "entered": not game.to_enter,
        "rating": result.rating if result and result.rated else None,
        "rating_change": result.rating_change if result and result.rated else None,
        "best_moment": best_moment(game, me.seat if me else None),
        "rematch": rematch_for(user, game),
    }


def rematch_for(user: User, game: Game) -> Literal["open", "yours", "to_watch", "missed"] | None:
    """None while anyone who played could still ask for one."""
    again = game.rematch
    if again is None or again.started_at is None:
        return "open" if again and not again.is_over else None
    if again.players.filter(user=user).exists():
        return "yours"
    return "to_watch" if again.public or is_in_the_group(user, again) else "missed"


def best_moment(game: Game, reader: int | None) -> Moment | None:
    """The same move for everyone. Of equals the later, which mattered more."""
    moves = [(number, rules.see_events(events, None)) for number, events in game.moves.values_list("number", "events")]
    people = {player.seat for player in game.players.all() if not player.bot}
    rated = []
    for number, events in moves:
        rated.append((drama_of(events), number, events))
        people -= {event["seat"] for event in events if event["kind"] == "resigned"}
        if not people:
            break  # nobody saw the rest
    drama, number, events = max(rated, key=lambda each: each[:2], default=(0, 0, []))
    if not drama:
        return None
    narrator = Narrator([player.name for player in game.players.all()], reader)
    return {"move": number, "words": " ".join(narrator.tell(events))}


def drama_of(events: list[rules.GameEvent]) -> int:
    kinds = {event["kind"] for event in events}
    return 20 if {"cut", "won"} <= kinds else max(map(_drama, events), default=0)


def _drama(event: rules.GameEvent) -> int:
    if event["kind"] == "owes":
        return event["count"] + 4 if event["count"] >= A_HEAVY_DEBT else event["count"] - 1
    if event["kind"] == "slap_lost":
        times = sorted(ms for ms in event["times"] if ms is not None)
        all_slapped = len(times) > 1 and event["times"][event["seat"]] is not None
        return 9 if all_slapped and times[-1] - times[-2] <= A_PHOTO_FINISH_MS else 1
    if event["kind"] == "won":
        return event["why"] == "last_card"
    return {"challenged": 8, "caught": 7, "swapped": 6, "cut": 5}.get(event["kind"], 0)
