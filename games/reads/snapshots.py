import logging
from datetime import datetime

from pydantic import ValidationError

from games.formats.records import StoredRecord
from games.formats.snapshots import Entry, LaterSnapshot, Pause, Snapshot, UnreadableSnapshot
from games.models import Game
from games.reads.logs import record_of
from games.rules import RULES_VERSION
from games.timing import Clock, Marks

logger = logging.getLogger(__name__)


def snapshot_of(game: Game, now: datetime) -> tuple[Snapshot | None, bool]:
    """The game's snapshot (None until the deal), and whether it had to be rebuilt from the log."""
    if game.started_at is None:
        return None, False
    if game.rules_version > RULES_VERSION:
        raise LaterSnapshot(f"its rules version is {game.rules_version}, from a later release")
    try:
        return Snapshot.from_json(game.snapshot), False
    except LaterSnapshot:
        raise
    except UnreadableSnapshot as cause:
        logger.error("Game %s's snapshot is unreadable (%s), so its log is replayed.", game.pk, cause)
    try:
        return _rebuilt(game, now), True
    except UnreadableSnapshot:
        if game.is_over:
            return None, False  # a broken game that was ended shows its seats, and no cards
        raise


def _rebuilt(game: Game, now: datetime) -> Snapshot:
    """The log knows no clock, so whoever is awaited starts afresh. A pause is left for a moderator to lift."""
    try:
        record = StoredRecord.model_validate(record_of(game))
    except (ValidationError, TypeError):
        raise UnreadableSnapshot("its log is unreadable too") from None
    replay = record.replay()
    if replay.refused:
        raise UnreadableSnapshot(f"move {replay.refused} of its log is illegal")
    last = game.moves.values_list("number", "events").last()
    return Snapshot(
        position=replay.position,
        clock=Clock.afresh(replay.position, game.limits, now),
        marks=Marks(),
        log=(Entry(number=last[0], events=last[1]),) if last else (),
        pause=Pause("moderator", now) if game.status == Game.Status.PAUSED else None,
    )
