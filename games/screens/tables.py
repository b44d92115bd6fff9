"""A table as the TV is sent it: a part of what a spectator sees. It has no chat, and never a hand or the seed."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from django.utils import timezone

from games.engine.deciding.state import State
from games.engine.formats.game_view import Piles, SeatView, Status, Window
from games.engine.formats.snapshots import UnreadableSnapshot, entry_for
from games.engine.rules.events import Event
from games.tables import store
from games.tables.game_view import common_view
from games.tables.queries import snapshot_of
from games.web.log_text import Narrator


class _OfTheView(Piles):
    id: int
    version: int
    now: str
    status: Status
    players: list[SeatView]
    window: Window | None
    turn_ends_at: str | None
    turn_seconds: float


class TvTable(_OfTheView):
    events: list[Event]  # since it was last sent
    caption: str  # the last move that is worth a sentence


class Sent(NamedTuple):
    version: int
    moves: int


def read_tables(game_ids: list[int], sent: Mapping[int, Sent]) -> Iterator[tuple[TvTable, Sent]]:
    """Those that have changed since they were `sent`."""
    now = timezone.now()
    for game in store.read_for_a_list(game_ids).values():
        before = sent.get(game.pk)
        if before and before.version >= game.version:
            continue
        try:
            snapshot = snapshot_of(game, now)[0]
        except UnreadableSnapshot:
            continue
        view: Any = common_view(State(game.as_row(), game.seated, snapshot, {"items": [], "older_chat": None}), now)
        log = [entry_for(None, entry) for entry in snapshot.log] if snapshot else []
        narrator = Narrator([player.name for player in game.seated])
        captions = (" ".join(narrator.tell(entry["events"])) for entry in reversed(log))
        news = {
            "events": [
                event for entry in log if before and entry["number"] > before.moves for event in entry["events"]
            ],
            "caption": next(filter(None, captions), ""),
        }
        table = cast(TvTable, {key: view[key] for key in _OfTheView.__annotations__} | news)
        yield table, Sent(game.version, snapshot.moves if snapshot else 0)
