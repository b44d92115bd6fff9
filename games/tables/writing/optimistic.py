"""Writing without a lock: decide on the state that this process has cached, and write if the game is still so.

A cached state is only a guess. The write is what checks it, so any number of processes may hold different ones.
"""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Sequence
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
from games.models import Game
from games.tables import chat, outages, store
from games.tables.game_view import AllViews, view_for
from games.tables.writing import commit, finish
from games.tables.writing.locking import locked

logger = logging.getLogger(__name__)

MAX_GAMES = 1000

Command = Callable[[Table, PlayerRow], None]  # it may be tried on several states, so it must do no I/O


class Order(NamedTuple):
    user: User
    game_id: int
    command: Command
    seen: int = 0  # a version that the game is known to have reached


class CachedState(NamedTuple):
    state: State
    fingerprint: str  # as `store` read it with the seats

    def is_due(self, now: datetime) -> bool:
        return self.state.game.deadline is not None and self.state.game.deadline <= now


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
        if write and (views := _commit([write]).get(game_id)):
            return cast(View, view_for(user, views))
    with locked(game_id, now=now) as table:
        command(table, table.player(user))
    return table.view(user)


def act_together(orders: Sequence[Order]) -> list[int | None]:
    """One try at them all, in one write. Gives the version that each made, or None for one that is left to `act`."""
    now, firsts = timezone.now(), {order.game_id: order for order in reversed(orders)}

    def seems_current(cached: CachedState) -> bool:
        """Another process has most likely moved on a game whose deadline has passed."""
        game = cached.state.game
        return game.version >= firsts[game.id].seen and not cached.is_due(now)

    guesses = _states(firsts, seems_current)
    writes = []
    for game_id, guess in guesses.items():
        with suppress(Refused):
            write = _decide(guess, firsts[game_id].user, firsts[game_id].command, None)
            if write and store.is_plain(write.change):
                writes.append(write)
    versions = {game_id: views["common"]["version"] for game_id, views in _commit_if_possible(writes).items()}
    return [versions.pop(order.game_id, None) for order in orders]


def meet_deadlines(game_ids: Collection[int], now: datetime) -> list[int]:
    """Fires the timer that is due in each, if any is. Returns the games that may still need their lock."""
    sound = [game_id for game_id in game_ids if not outages.knows_of_any(game_id)]
    guesses = _states(sound, lambda one: one.is_due(now))
    done = {game_id for game_id, guess in guesses.items() if not guess.is_due(now)}
    writes = [write for game_id in guesses.keys() - done if (write := _fire(guesses[game_id], now))]
    plain = [write for write in writes if store.is_plain(write.change)]
    for together in (plain, *([write] for write in writes if not store.is_plain(write.change))):
        written = _commit_if_possible(together)
        games = (write.change.after.game for write in together)
        done |= {game.id for game in games if game.id in written and (game.deadline is None or game.deadline > now)}
    left = [game_id for game_id in game_ids if game_id not in done]
    for game_id in left:
        _cache(game_id, None)  # or a stale state would seem due at each of the game's later deadlines
    return left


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


def _fire(guess: CachedState, now: datetime) -> store.Write | None:
    """None for a deal, or if it goes wrong: under the lock the game is then set aside."""
    table = Table(guess.state, now)
    uptime = store.Uptime(table.dealt.clock.counted_from, now - outages.WORKERS_WAIT_AFTER)
    try:
        if isinstance(timer := overdue_timer(table), Deal):
            return None
        if timer:
            timer.fire(table)
        return store.Write(finish(table), guess.fingerprint, uptime)
    except Exception:
        return None


def _guesses(game_id: int) -> Iterator[tuple[CachedState, bool]]:
    """The cached state and then the stored one, each with whether it has just been read."""
    if cached := state_cache.get(game_id):
        yield cached, False
    if fresh := _read([game_id]).get(game_id):
        yield fresh, True


def _states(game_ids: Collection[int], seems_current: Callable[[CachedState], bool]) -> dict[int, CachedState]:
    states = {game_id: one for game_id in game_ids if (one := state_cache.get(game_id)) and seems_current(one)}
    try:
        states |= _read([game_id for game_id in game_ids if game_id not in states])
    except Exception as error:
        if not faults.is_unavailable(error):
            logger.warning("Some games cannot be read together, and are dealt with one by one: %r", error)
    return states


def _read(game_ids: Collection[int]) -> dict[int, CachedState]:
    """Without the games that only the lock's way can deal with. It reuses what still holds of a cached state."""
    found, seats, changed = {}, {}, []
    for game, fingerprint in store.read_games(game_ids):
        if not game.started_at or game.set_aside_at or game.next_game_at or game.rules_version > RULES_VERSION:
            continue
        cached = state_cache.get(game.pk)
        if cached and cached.fingerprint == fingerprint:
            if cached.state.game.revision == game.revision:
                found[game.pk] = cached
                continue
            seats[game.pk] = store.Seats(cached.state.players, fingerprint)
        changed.append(game)
    seats |= store.read_seats([game.pk for game in changed if game.pk not in seats])
    for game in changed:
        with suppress(UnreadableSnapshot):
            if game.pk in seats:
                found[game.pk] = _state_of(game, seats[game.pk])
                _cache(game.pk, found[game.pk])
    return found


def _state_of(game: Game, seats: store.Seats) -> CachedState:
    row, snapshot = game.as_row(), Snapshot.from_json(game.snapshot)
    return CachedState(State(row, seats.players, snapshot, chat.last_page(row, seats.players)), seats.fingerprint)


def _commit(writes: list[store.Write]) -> dict[int, AllViews]:
    written = commit(writes)
    for change, fingerprint, _ in writes:
        if change.after.game.id in written and fingerprint:
            _cache(change.after.game.id, None if change.alters_seats else CachedState(change.after, fingerprint))
    return written


def _commit_if_possible(writes: list[store.Write]) -> dict[int, AllViews]:
    """Nothing is written if one of them has a repeated id, or a whole table of the database is locked."""
    try:
        return _commit(writes) if writes else {}
    except Error as error:
        if not (isinstance(error, IntegrityError) or faults.is_busy(error)):
            raise
        return {}


def _cache(game_id: int, cached: CachedState | None) -> None:
    with _cache_lock:
        state_cache.pop(game_id, None)
        if cached and not cached.state.game.is_over:
            state_cache[game_id] = cached
        if len(state_cache) > MAX_GAMES:
            state_cache.popitem(last=False)
