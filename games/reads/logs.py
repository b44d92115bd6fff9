"""A game's past: as one seat saw it, and whole once it is over."""

from typing import cast

from games import rules
from games.formats import records
from games.formats.snapshots import Entry
from games.formats.views import Note
from games.models import Game, Move, Player
from games.reads.access import game_to_watch
from games.refusals import Code, Refused
from unosite.accounts.models import User

MOST_ENTRIES = 300


def entry_for(seat: int | None, entry: Entry) -> Entry:
    return {"number": entry["number"], "events": rules.see_events(entry["events"], seat)}


def log_between(game_id: int, seat: int | None, after: int, last: int) -> list[Entry]:
    """The moves after one and up to another, as that seat saw them. Of a very long run, only the end."""
    moves = Move.objects.filter(game=game_id, number__gt=max(after, last - MOST_ENTRIES), number__lte=last)
    return [
        entry_for(seat, {"number": number, "events": events})
        for number, events in moves.values_list("number", "events")
    ]


def was_made(user: User, game_id: int, client_id: str) -> bool:
    seat = Player.objects.filter(game=game_id, user=user).values("seat")
    return Move.objects.filter(game=game_id, seat__in=seat, client_id=client_id).exists()


def record_for(user: User, game_id: int) -> records.Export:
    game = game_to_watch(user, game_id)
    if not game.is_over:
        raise Refused(Code.RECORD_SECRET)
    if not game.seed:
        raise Refused(Code.NEVER_DEALT)
    return record_of(game)


def record_of(game: Game) -> records.Export:
    """It holds the seed, which gives away every card."""
    rows = game.moves.values_list("body", "at")
    # A broken log is handed over as it is, so that it fails no download.
    moves = ({**body, "at": at.isoformat()} if isinstance(body, dict) else body for body, at in rows)
    names = [player.name for player in game.players.all()]
    return records.export(
        names, game.options, game.seed, game.dealer, moves, rules_version=game.rules_version, position=game.position
    )


def positions_of(record: records.StoredRecord) -> list[rules.Position]:
    """At the deal, and after each move."""
    positions = [record.opening()]
    for logged in record.moves:
        positions.append(rules.apply(positions[-1], logged.move())[0])
    return positions


def notes_of(game: Game) -> list[Note]:
    """Without the ids of the users, which are stored so that closing an account finds its name."""
    return [cast(Note, {key: value for key, value in note.items() if key != "users"}) for note in game.notes]


def notes_between(game: Game, after: int, last: int) -> list[Note]:
    """By versions."""
    stored = list(game.all_notes.filter(version__gt=after, version__lte=last).values_list("body", flat=True))
    names = User.names_of({user_id for note in stored for user_id in note["users"].values() if user_id})
    for note in stored:
        users = note.pop("users")
        note |= {key: names[user_id] for key, user_id in users.items() if user_id}
    return stored
