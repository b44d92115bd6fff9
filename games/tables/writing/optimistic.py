"""Writing without a lock: decide on the state that this process has cached, and write if the game is still so.

A cached state is only a guess. The write is what checks it, so any number of processes may hold different ones.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple, cast

from django.db import Error, IntegrityError
from django.utils import timezone

from games.accounts.models import User
from games.engine.deciding import commands
from games.engine.deciding.state import PlayerRow, State
from games.engine.deciding.table import Table
from games.engine.deciding.timers import Deal, overdue_timer
from games.engine.formats.game_view import View
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.engine.rules import RULES_VERSION
from games.infra import faults
from games.tables import chat, outages, store
from games.tables.game_view import AllViews, view_for
from games.tables.writing import commit, finish
from games.tables.writing.locking import locked

MAX_GAMES = 500

Command = Callable[[Table, PlayerRow], None]  # it may be tried on several states, so it must do no I/O


class CachedState(NamedTuple):
    state: State
    fingerprint: str  # as `store` read it with the state


state_cache: OrderedDict[int, CachedState] = OrderedDict()  # by game, the least recently changed first
_cache_lock = threading.Lock()


def act(user: User, game_id: int, command: Command, now: datetime | None = None) -> View:
    """Runs a player's command, and returns their view."""
    for guess, is_fresh in _guesses(game_id):
        try:
            write = _decide(guess, user, command, now)
        except Refused as refused:
            # Deciding cannot tell a group's spectator from a stranger.
            if is_fresh and not (refused.code == Code.NOT_FOUND and guess.state.game.group_id):
                raise
            continue
        if write and (views := _commit([write])[0]):
            return cast(View, view_for(user, views))
    with locked(game_id, now=now) as table:
        command(table, table.player(user))
    return table.view(user)


def act_together(orders: Sequence[tuple[User, int, Command]]) -> list[View | None]:
    """The first try of `act` for several games at once, in one statement. None for each that needs the rest of it."""
    writes: dict[int, store.Write] = {}  # by the order's place
    guesses = {game_id: state_cache.get(game_id) for _, game_id, _ in orders}
    for place, (user, game_id, command) in enumerate(orders):
        if guess := guesses.pop(game_id, None):  # so only the first for each game
            with suppress(Refused):
                write = _decide(guess, user, command, None)
                if write and store.is_plain(write.change):
                    writes[place] = write
    try:
        results = dict(zip(writes, _commit(list(writes.values())), strict=True)) if writes else {}
    except Error as error:
        if not (isinstance(error, IntegrityError) or faults.is_busy(error)):
            raise
        results = {}  # one has a repeated id, or a whole table of the database is locked
    return [view_for(user, views) if (views := results.get(place)) else None for place, (user, *_) in enumerate(orders)]


def _decide(guess: CachedState, user: User, command: Command, now: datetime | None) -> store.Write | None:
    """None if something is overdue, or goes wrong: under the lock that is raised again, or blamed on the game."""
    table = Table(guess.state, now or timezone.now())
    try:
        if overdue_timer(table):
            return None
        command(table, commands.seated(table, user.pk))
        return store.Write(finish(table), guess.fingerprint)
    except Refused:
        raise
    except Exception:
        return None


def meet_deadline(game_id: int, now: datetime | None = None) -> bool:
    """Fires the timer that is due, if any is. Says whether that was all, and the lock is not needed."""
    for guess, is_fresh in () if outages.knows_of_any(game_id) else _guesses(game_id):
        table = Table(guess.state, now or timezone.now())
        if table.game.deadline is None or table.game.deadline > table.now:
            if is_fresh:
                return True
            continue
        uptime = store.Uptime(table.dealt.clock.counted_from, table.now - outages.WORKERS_WAIT_AFTER)
        try:
            if isinstance(timer := overdue_timer(table), Deal):
                break
            if timer:
                timer.fire(table)
            change = finish(table)
        except Exception:
            break  # under the lock the game is set aside
        if _commit([store.Write(change, guess.fingerprint, uptime)])[0]:
            return table.game.deadline is None or table.game.deadline > table.now
    return False


def _guesses(game_id: int) -> Iterator[tuple[CachedState, bool]]:
    """The cached state and then the stored one, each with whether it has just been read."""
    if cached := state_cache.get(game_id):
        yield cached, False
    if fresh := _read(game_id, cached):
        _cache(game_id, fresh)
        yield fresh, True


def _read(game_id: int, cached: CachedState | None) -> CachedState | None:
    """None for a game that only the lock's way can deal with. It reuses what still holds of the cached state."""
    game, fingerprint = store.read_game_and_fingerprint(game_id)
    if not fingerprint or not game.started_at or game.set_aside_at or game.rules_version > RULES_VERSION:
        return None
    if game.next_game_at:
        return None
    if cached and cached.fingerprint == fingerprint:
        if cached.state.game.revision == game.revision:
            return cached
        players = cached.state.players
    else:
        players = store.read_players(game_id)
        if store.read_game_and_fingerprint(game_id)[1] != fingerprint:
            return None  # they changed between the reads, so the fingerprint would vouch for the wrong players
    try:
        snapshot = Snapshot.from_json(game.snapshot)
    except UnreadableSnapshot:
        return None
    row = game.as_row()
    return CachedState(State(row, players, snapshot, chat.last_page(row, players)), fingerprint)


def _commit(writes: list[store.Write]) -> list[AllViews | None]:
    results = commit(writes)
    for (change, fingerprint, _), views in zip(writes, results, strict=True):
        if views and fingerprint:
            _cache(change.after.game.id, None if change.alters_seats else CachedState(change.after, fingerprint))
    return results


def _cache(game_id: int, cached: CachedState | None) -> None:
    with _cache_lock:
        state_cache.pop(game_id, None)
        if cached and not cached.state.game.is_over:
            state_cache[game_id] = cached
        if len(state_cache) > MAX_GAMES:
            state_cache.popitem(last=False)
