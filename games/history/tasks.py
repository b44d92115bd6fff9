"""A worker enters each game in the ratings after it ends, so that no move waits for it.

Games that end together are entered a few at a time, in order and each once. A recount writes in short batches.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from itertools import chain, groupby
from time import sleep
from typing import Any

from django.db import transaction
from django.db.models import Model, Prefetch, Q, QuerySet
from django.utils import timezone

from games.history.ratings import COUNTED_MOVES, Ledger, results_of
from games.infra import faults
from games.infra.celery import PeriodicTask, app
from games.infra.threads import giving_way
from games.models import Game, LoggedMove, Partnership, Result, Rivalry, Standing
from games.models.bookkeeping import Lease

LEASE_LASTS = timedelta(seconds=30)

logger = logging.getLogger(__name__)

BATCH = 100
ENTERED_TOGETHER = 8  # on SQLite their transaction holds up every move

ByGame = dict[int, list[Result]]


class LeaseLost(Exception):
    """This process stood still for so long that another has taken the lease."""


class RatingsLease:
    """One process at a time writes the ratings."""

    JOB = "ratings"
    until: datetime | None = None

    def take(self) -> bool:
        now = timezone.now()
        Lease.objects.get_or_create(job=self.JOB)
        return self._move(Q(until=None) | Q(until__lt=now), now + LEASE_LASTS)

    def renew(self) -> None:
        if not self._move(Q(until=self.until), timezone.now() + LEASE_LASTS):
            raise LeaseLost

    def close(self) -> None:
        self._move(Q(until=self.until), None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        held = self.until
        try:
            with transaction.atomic():
                self.renew()
                yield
        except Exception:
            self.until = held  # the renewal was rolled back too
            raise

    def _move(self, only_if: Q, until: datetime | None) -> bool:
        moved = Lease.objects.filter(only_if, job=self.JOB).update(until=until)
        if moved:
            self.until = until
        return bool(moved)


@app.task(name="games.enter_ended_games", base=PeriodicTask)
def enter_ended_games() -> None:
    waiting, lease = Game.objects.filter(to_enter=True), RatingsLease()
    if not waiting.exists() or not lease.take():
        return
    with closing(lease):
        _enter_new(lease)
        # Marked until the count is whole, so that a crash halfway only means counting again.
        if again := dict(waiting.filter(entered_at__isnull=False).values_list("pk", "annulled")):
            annulled = [game_id for game_id, is_annulled in again.items() if is_annulled]
            if annulled:
                Result.objects.filter(game__in=annulled).update(outcome=Result.Outcome.NONE, rated=False)
                _count_again(lease, _stored_results)
            waiting.filter(Q(pk__in=annulled) | Q(pk__in=again, annulled=False)).update(to_enter=False)


def rebuild() -> int:
    """Everything afresh from the games, in the order in which they were first entered. Returns how many."""
    lease = RatingsLease()
    while not lease.take():
        sleep(0.2)
    with closing(lease):
        _enter_new(lease)  # so that an interrupted rebuild leaves none of them marked, and without its results
        new = Game.objects.filter(to_enter=False, status__in=Game.OVER, started_at__isnull=False, entered_at=None)
        new = new.exclude(lesson=True)
        now = timezone.now()
        for batch in _batches(list(new.values_list("pk", flat=True))):
            new.filter(pk__in=batch).update(entered_at=now)
        return _count_again(lease, _fresh_results)


def _enter_new(lease: RatingsLease) -> None:
    new = Game.objects.filter(to_enter=True, entered_at=None).order_by("ended_at", "pk")
    while batch := list(new.values_list("pk", flat=True)[:BATCH]):
        for first in giving_way(range(0, len(batch), ENTERED_TOGETHER)):
            _enter_or_skip(lease, batch[first : first + ENTERED_TOGETHER])


def _enter_or_skip(lease: RatingsLease, game_ids: list[int]) -> None:
    waiting = Game.objects.filter(pk__in=game_ids, to_enter=True)
    try:
        with lease.writing():
            # It waits for each game's own lock, so an annulment is either read now or marks the game again.
            games = list(_with_moves(waiting.select_for_update(no_key=True).order_by("ended_at", "pk")))
            waiting.update(to_enter=False, entered_at=timezone.now())
            _enter(games)
    except Exception as error:
        if isinstance(error, LeaseLost) or faults.is_unavailable(error):
            raise
        if len(game_ids) > 1:
            for game_id in game_ids:
                _enter_or_skip(lease, [game_id])
            return
        logger.exception("Game %s cannot be entered in the ratings. Mend it, and run rebuild_ratings.", *game_ids)
        waiting.update(to_enter=False)


def _with_moves(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.prefetch_related("players", Prefetch("moves", LoggedMove.objects.filter(body__do__in=COUNTED_MOVES)))


def _enter(games: list[Game]) -> None:
    by_game = list(map(results_of, games))
    people = [result.user_id for results in by_game for result in results]
    ledger = Ledger(
        Standing.objects.filter(user__in=people, pace__in={game.pace for game in games}),
        Rivalry.objects.filter(user__in=people, rival__in=people),
        Partnership.objects.filter(user__in=people, partner__in=people)
        if any(game.options.teams for game in games)
        else (),
    )
    for results in by_game:
        ledger.enter(results)
    Result.objects.bulk_create(chain(*by_game))
    _store(Standing, ledger.standings.values(), "user", "pace")
    _store(Rivalry, ledger.rivalries.values(), "user", "rival")
    _store(Partnership, ledger.partnerships.values(), "user", "partner")


def _store(model: type[Model], rows: Iterable[Model], *key: str) -> None:
    """New and changed alike, in one statement."""
    others = [field.name for field in model._meta.concrete_fields if field.name not in ("id", *key)]
    model._default_manager.bulk_create(rows, update_conflicts=True, unique_fields=key, update_fields=others)


def _batches(items: list[Any]) -> Iterator[list[Any]]:
    return giving_way(items[first : first + BATCH] for first in range(0, len(items), BATCH))


def _stored_results(game_ids: list[int]) -> ByGame:
    rows = Result.objects.filter(game__in=game_ids).order_by("game", "pk")
    return {game_id: list(results) for game_id, results in groupby(rows, lambda result: result.game_id)}


def _fresh_results(game_ids: list[int]) -> ByGame:
    """A game that cannot be read keeps the results that it has."""
    found = _stored_results(game_ids)
    for game in _with_moves(Game.objects.filter(pk__in=game_ids)):
        try:
            found[game.pk] = results_of(game)
        except Exception as error:
            if faults.is_unavailable(error):
                raise
            logger.error("Game %s cannot be read, so its results are not rebuilt: %r", game.pk, error)
    return found


def _count_again(lease: RatingsLease, results_for: Callable[[list[int]], ByGame]) -> int:
    """An annulled game changes every later rating of its players, and so of all whom they met."""
    entered = Game.objects.filter(entered_at__isnull=False).order_by("entered_at", "ended_at", "pk")
    game_ids, ledger, in_place = list(entered.values_list("pk", flat=True)), Ledger(), True
    for batch in _batches(game_ids):
        stored = {(row.game_id, row.user_id): _values(row) for row in Result.objects.filter(game__in=batch)}
        found = results_for(batch)
        for game_id in batch:
            ledger.enter(found.get(game_id, []))
        results = [result for game_id in batch for result in found.get(game_id, [])]
        # History is in the order of the ids, so once a result was missing, all later ones need new ids too.
        in_place = in_place and set(stored) == {(result.game_id, result.user_id) for result in results}
        changed = [row for row in results if not in_place or _values(row) != stored[row.game_id, row.user_id]]
        for row in changed:
            row.pk = None
        with lease.writing():
            if not in_place:
                Result.objects.filter(game__in=batch).delete()
            _store(Result, changed, "game", "user")
    _replace(lease, Standing, ledger.standings, "user", "pace")
    _replace(lease, Rivalry, ledger.rivalries, "user", "rival")
    _replace(lease, Partnership, ledger.partnerships, "user", "partner")
    return len(game_ids)


def _values(row: Model) -> list[object]:
    return [getattr(row, field.attname) for field in row._meta.concrete_fields if not field.primary_key]


def _replace(lease: RatingsLease, model: type[Model], rows: dict[Any, Any], *key: str) -> None:
    stored = model._default_manager.all()
    gone = [pk for pk, *found in stored.values_list("pk", *key) if tuple(found) not in rows]
    for batch in _batches(list(rows.values())):
        with lease.writing():
            _store(model, batch, *key)
    for batch in _batches(gone):
        with lease.writing():
            stored.filter(pk__in=batch).delete()
