"""The slap taken ahead: each player stores the time of a private try, and a 9 uses it while they are gone.

All of it is kept on the seats, so a try makes no version and can be taken before the deal.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from random import Random
from statistics import median
from typing import Literal

from games.engine import rules
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.formats.snapshots import Marks, Snapshot
from games.engine.timing import Limits, slap_ms

WAIT_SECONDS = (1, 3)
SLOWER_AT_EACH_NINE_MS = 100


def stage(game: GameRow, player: PlayerRow, position: rules.Position | None) -> Literal["ready", "wait", "go"] | None:
    if game.limits.slap_mode != "ahead" or not game.options.slap or game.is_over or player.replaced:
        return None
    if position and (position.slaps is not None or player.seat in position.resigned):
        return None
    if player.try_reveal_at:
        return "go" if player.try_revealed else "wait"
    return "ready" if player.try_offered else None


def begin(player: PlayerRow, now: datetime, dice: Random) -> None:
    player.try_offered, player.try_reveal_at = False, now + timedelta(seconds=dice.uniform(*WAIT_SECONDS))


def goes_on_at(player: PlayerRow, limits: Limits) -> datetime | None:
    """When their try is revealed or, if that was done, missed."""
    window = timedelta(seconds=limits.slap_seconds if player.try_revealed else 0)
    return player.try_reveal_at and player.try_reveal_at + window


def go_on(player: PlayerRow, limits: Limits, now: datetime) -> None:
    if player.try_revealed:
        end(player, limits, now, None, early=True)
    else:
        # The time counts from now, so that a late worker costs the player nothing.
        player.try_reveal_at, player.try_revealed = now, True


def end(player: PlayerRow, limits: Limits, now: datetime, claimed: int | None, *, early: bool) -> None:
    assert player.try_reveal_at is not None
    is_fair = player.try_revealed and not early
    player.slap_ms = slap_ms(claimed, now - player.try_reveal_at) if is_fair else limits.missed_slap_ms
    player.slap_uses, player.try_reveal_at, player.try_revealed = 0, None, False


def give_back(players: Iterable[PlayerRow], revealed_by: datetime | None = None) -> bool:
    """The tries that something else has cut short. Says whether there were any."""
    tries = [player for player in players if (at := player.try_reveal_at) and at <= (revealed_by or at)]
    for player in tries:
        player.try_offered, player.try_reveal_at, player.try_revealed = True, None, False
    return bool(tries)


def counted_ms(player: PlayerRow, limits: Limits) -> int | None:
    """What their stored time counts as at the next 9."""
    if player.slap_ms is None:
        return None
    return player.with_head_start(player.slap_ms + SLOWER_AT_EACH_NINE_MS * player.slap_uses, limits)


def stored_slaps(players: Sequence[PlayerRow], snapshot: Snapshot, limits: Limits, dice: Random) -> list[rules.Move]:
    """Of those who have not slapped. The order is random, since of equal times the later one loses."""
    live = dict(snapshot.position.slaps or ())
    missing = [players[seat] for seat in snapshot.position.playing if seat not in live]
    times = {player.seat: ms for player in missing if (ms := counted_ms(player, limits)) is not None}
    newcomers = [player for player in missing if player.seat not in times and not _was_asked(player, snapshot.marks)]
    if newcomers and (known := [*live.values(), *times.values()]):
        middle = round(median(known))
        # Whoever slapped in the window is logged first and would win every tie, so they take their share of the risk.
        if middle == max(live.values(), default=None) and not dice.randrange(len(newcomers) + 1):
            middle = max(middle - 1, 0)
        times |= {player.seat: player.with_head_start(middle, limits) for player in newcomers}
    slaps = [rules.Move("slap", seat, ms=ms) for seat, ms in times.items()]
    dice.shuffle(slaps)
    return slaps


def _was_asked(player: PlayerRow, marks: Marks) -> bool:
    """The page asks after their first move, and cannot if that move was this very 9."""
    return player.moved_before or marks.first_moves.get(player.seat, marks.nine) < marks.nine


def is_a_true_time(player: PlayerRow) -> bool:
    """A try enters its player's figures once, and only as it was measured."""
    return player.slap_ms is not None and not player.slap_uses and not player.head_start_ms


def follow(players: Iterable[PlayerRow], before: rules.Position, after: rules.Position) -> None:
    if before.slaps is None and after.slaps is not None:
        give_back(players)
    elif before.slaps is not None and after.slaps is None:
        for player in players:
            player.try_offered, player.slap_uses = True, player.slap_uses + (player.slap_ms is not None)
