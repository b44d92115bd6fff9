"""Keeping a tournament's games in step with it: paused while it is, ended if it is cancelled, and holding nobody up."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Q
from django.utils import timezone

from games.engine.deciding import pauses
from games.engine.formats.snapshots import UnreadableSnapshot
from games.engine.refusals import Refused
from games.models import Game
from games.tables.queries import snapshot_of
from games.tables.writing.locking import locked
from games.tournaments.models import Table, Tournament

WAITS_FOR_A_TABLE = {"live": timedelta(minutes=1), "days": timedelta(days=1)}  # at which nobody can play

_STANDS_STILL = Q(game__status=Game.Status.PAUSED) | Q(game__set_aside_at__isnull=False)
# Tables whose games may have to be paused, resumed or ended. Only their snapshots can tell.
OUT_OF_STEP = Q(settled=False, game__status__in=Game.RUNNING) & (
    Q(tournament__status=Tournament.Status.CANCELLED)
    | Q(_STANDS_STILL, tournament__paused=False)
    | Q(Q(game__status=Game.Status.PLAYING) | ~Q(game__awaited=[]), tournament__paused=True)
)


def bring_in_step(row: Table, at: datetime | None) -> None:
    """It looks before it takes the game's lock, since a table may stand still for days."""
    assert row.game is not None
    if _what_to_do(row, row.game, at or timezone.now()) is None:
        return
    with suppress(Refused), locked(row.game.pk, even_if_broken=True, now=at) as table:
        match _what_to_do(row, table.stored, table.now):
            case "end":
                table.end("abandoned")
                Table.objects.filter(pk=row.pk, tournament__status=Tournament.Status.CANCELLED).update(settled=True)
            case "pause":
                pauses.hold(table, "organiser")
            case "resume":
                pauses.resume(table)


def _what_to_do(row: Table, game: Game, now: datetime) -> Literal["end", "pause", "resume"] | None:
    tournament = Tournament.objects.get(pk=row.tournament_id)  # afresh, since it may have been paused or resumed
    if game.is_over:
        return None
    if tournament.status == Tournament.Status.CANCELLED:
        return "end"
    too_long_ago = now - WAITS_FOR_A_TABLE[game.pace]
    if game.set_aside_at:
        return "end" if game.set_aside_at <= too_long_ago and not tournament.paused else None
    try:
        snapshot = snapshot_of(game, now)[0]
    except UnreadableSnapshot:
        return None  # it will be set aside
    standing = snapshot.pause if snapshot else None
    if tournament.paused:
        return "pause" if standing is None or standing.by == "absence" else None
    if standing and standing.by == "organiser":
        return "resume"
    # With everyone away it waits as any game does, unless others have played on and now wait for it.
    is_deserted = standing and standing.by == "absence" and standing.since <= too_long_ago
    holds_others_up = row.stage in Table.CONTESTS and tournament.contests().filter(game__status="finished").exists()
    return "end" if is_deserted and holds_others_up else None
