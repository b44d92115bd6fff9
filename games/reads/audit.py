from dataclasses import fields

from pydantic import ValidationError

from games.formats.records import StoredRecord
from games.formats.snapshots import Snapshot, UnreadableSnapshot
from games.models import Game
from games.reads.logs import record_of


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
