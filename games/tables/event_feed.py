"""What a seat has missed: as events for programs, as scenes to play back, and as the log's text for the page."""

from collections.abc import Iterable
from typing import NotRequired

from typing_extensions import TypedDict

from games.accounts.models import User
from games.engine import rules
from games.engine.formats.game_view import ChatLine, Note, Piles, View
from games.engine.formats.records import StoredRecord
from games.engine.formats.snapshots import Entry
from games.engine.refusals import Code, Refused
from games.engine.rules import Card
from games.models import Game
from games.tables import chat
from games.tables.game_view import piles_of
from games.tables.queries import game_to_watch, notes_between, record_of
from games.web.log_text import Narrator, log_between, tell_note

VERSIONS_IN_A_PAGE = 500

MAX_SCENES = 60

WAITING_ROOM_NOTES = ("invited", "declined", "hosts")


class PastMove(Entry):
    version: int
    at: str


class Happenings(TypedDict):
    """What the caller's seat saw after one version, up to `version`."""

    version: int
    moves: list[PastMove]
    chat: list[ChatLine]
    notes: list[Note]
    next: str | None


class Scene(Entry):
    """The table after one move, as the caller's seat saw it."""

    lines: list[str]  # the move in words
    table: Piles
    hand: list[Card]
    cards: list[int]  # by seat
    exposed: list[int]
    resigned: list[int]


class Playback(TypedDict):
    scenes: list[Scene]  # the first is the table before them all, and has no events


def events_since(user: User, game_id: int, since: int) -> tuple[Happenings, bool]:
    """One page of them, and whether more follow."""
    game = game_to_watch(user, game_id)
    if game.set_aside_at:
        raise Refused(Code.SET_ASIDE)
    seats = {player.user_id: player.seat for player in game.players.all() if player.user_id}
    last = min(game.version, since + VERSIONS_IN_A_PAGE)
    moves = game.moves.filter(version__gt=since, version__lte=last).values_list("number", "version", "at", "events")
    seat = seats.get(user.pk)
    page: Happenings = {
        "version": last,
        "moves": [
            {"number": number, "version": version, "at": at.isoformat(), "events": rules.see_events(events, seat)}
            for number, version, at, events in moves
        ],
        "chat": chat.unblocked(user, chat.between(game, seats, since, last)),
        "notes": notes_between(game, since, last),
        "next": None,
    }
    return page, last < game.version


def playback_for(user: User, game_id: int, after: int) -> Playback:
    game = game_to_watch(user, game_id)
    if game.set_aside_at:
        raise Refused(Code.SET_ASIDE)
    if not game.seed:
        raise Refused(Code.NEVER_DEALT if game.is_over else Code.NOT_STARTED)
    me = game.seat_of(user)
    return playback_of(game, me.seat if me else None, after)


def playback_of(game: Game, seat: int | None, after: int) -> Playback:
    """The moves after that number. Of a very long run, only the end."""
    try:
        record = StoredRecord.model_validate(record_of(game))
        positions = record.positions()
    except (ValueError, TypeError, rules.Illegal):
        return {"scenes": []}  # a game can go on from its snapshot though its log is broken
    last = len(record.moves)
    first = min(max(after, last - MAX_SCENES), last)
    stored = dict(game.moves.filter(number__gt=first).values_list("number", "events"))
    narrator = Narrator(record.players, seat)

    def scene(number: int) -> Scene:
        sight, events = rules.see(positions[number], seat), rules.see_events(stored.get(number, []), seat)
        return {
            "number": number,
            "events": events,
            "lines": narrator.tell(events),
            "table": piles_of(sight),
            "hand": list(sight.hand),
            "cards": sight.hand_sizes,
            "exposed": sight.exposed,
            "resigned": list(sight.resigned),
        }

    return {"scenes": [scene(number) for number in range(first, last + 1)]}


class LogLine(Entry):
    lines: list[str]
    version: NotRequired[int]  # a note's


def opening_text(game: Game, view: View) -> list[LogLine]:
    """What goes before the first move, if the first card acted."""
    lines = Narrator([player["name"] for player in view["players"]], view["seat"]).tell_opening(game)
    return [{"number": 0, "events": [], "lines": lines}] if lines else []


def last_move(view: View) -> int:
    return view["log"][-1]["number"] if view["log"] else 0


def reaches_back_to(view: View, number: int) -> bool:
    """Whether the view's own short log has every move after that one."""
    return not view["log"] or view["log"][0]["number"] <= number + 1


def log_text_since(view: View, number: int, version: int) -> list[LogLine]:
    """The moves after that number and the notes after that version. It queries only for moves that the view lacks."""
    entries: Iterable[Entry] = (entry for entry in view["log"] if entry["number"] > number)
    if not reaches_back_to(view, number):
        entries = log_between(view["id"], view["seat"], number, last_move(view))
    narrator = Narrator([player["name"] for player in view["players"]], view["seat"])
    lines: list[LogLine] = [
        {"number": each["number"], "events": each["events"], "lines": narrator.tell(each["events"])} for each in entries
    ]
    for note in view["notes"]:
        if note["version"] > version and note["kind"] not in WAITING_ROOM_NOTES:
            lines.append(
                {"number": note["after"], "events": [], "lines": [tell_note(note)], "version": note["version"]}
            )
    return sorted(lines, key=lambda line: line["number"])
