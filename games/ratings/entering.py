"""Every write here holds one lock, so games that end together are entered one after the other, each once."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from django.db import OperationalError, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from games.models import Game, Pulse, Result, Rivalry, Standing
from games.ratings.ledger import Ledger
from games.ratings.scoring import results_of

logger = logging.getLogger(__name__)

BATCH = 500


def enter_ended_games() -> None:
    waiting = Game.objects.filter(to_enter=True).order_by("ended_at", "pk")
    for game_id in list(waiting.values_list("pk", flat=True)[:BATCH]):
        try:
            with _ledger_lock():
                # The update waits for the game's own lock, so an annulment is either read now or marks it again.
                if waiting.filter(pk=game_id).update(to_enter=False):
                    _enter(_with_moves(Game.objects.filter(pk=game_id)).get())
        except OperationalError:
            raise
        except Exception:
            logger.exception("Game %s cannot be entered in the ratings. Mend it, and run rebuild_ratings.", game_id)
            waiting.filter(pk=game_id).update(to_enter=False)


def rebuild() -> int:
    """Everything afresh from the games, in the order in which they were first entered. Returns how many."""
    with _ledger_lock():
        ended = Game.objects.filter(status__in=Game.OVER, started_at__isnull=False)
        ended.filter(entered_at=None).update(entered_at=timezone.now())
        Result.objects.all().delete()
        ledger, games = Ledger(), 0
        for game in (
            _with_moves(ended.filter(entered_at__isnull=False)).order_by("entered_at", "ended_at", "pk").iterator(BATCH)
        ):
            results = results_of(game)
            ledger.enter(results)
            Result.objects.bulk_create(results)
            games += 1
        _replace_all(ledger)
    return games


@contextmanager
def _ledger_lock() -> Iterator[None]:
    with transaction.atomic():
        Pulse.objects.update_or_create(kind=Pulse.LEDGER, defaults={"at": timezone.now()})
        yield


def _with_moves(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.prefetch_related("players", "moves")


def _enter(game: Game) -> None:
    if game.entered_at:
        if game.annulled:
            game.results.update(outcome=Result.Outcome.NONE, rated=False)
            _count_again()
        return
    results = results_of(game)
    people = [result.user_id for result in results]
    ledger = Ledger(
        Standing.objects.filter(user__in=people, pace=game.pace),
        Rivalry.objects.filter(user__in=people, rival__in=people),
    )
    ledger.enter(results)
    Result.objects.bulk_create(results)
    _store(Standing, ledger.standings.values(), "user", "pace")
    _store(Rivalry, ledger.rivalries.values(), "user", "rival")
    Game.objects.filter(pk=game.pk).update(entered_at=timezone.now())


def _store(model: type[Model], rows: Iterable[Model], *key: str) -> None:
    """New and changed alike, in one statement."""
    others = [field.name for field in model._meta.concrete_fields if field.name not in ("id", *key)]
    model._default_manager.bulk_create(rows, update_conflicts=True, unique_fields=key, update_fields=others)


def _count_again() -> None:
    """An annulled game changes every later rating of its players, and so of all whom they met."""
    ledger, changed = Ledger(), []
    for _, of_one_game in groupby(Result.objects.order_by("pk").iterator(BATCH), lambda result: result.game_id):
        results = list(of_one_game)
        before = [(result.rating, result.rating_change) for result in results]
        ledger.enter(results)
        changed += [new for new, old in zip(results, before, strict=True) if (new.rating, new.rating_change) != old]
    Result.objects.bulk_update(changed, ["rating", "rating_change"], BATCH)
    _replace_all(ledger)


def _replace_all(ledger: Ledger) -> None:
    Standing.objects.all().delete()
    Rivalry.objects.all().delete()
    Standing.objects.bulk_create(ledger.standings.values(), BATCH)
    Rivalry.objects.bulk_create(ledger.rivalries.values(), BATCH)
