"""A review is made when it is first asked for, outside any transaction, and kept."""

import threading
from collections.abc import Iterable
from typing import cast

from pydantic import ValidationError

from games.engine import review
from games.engine.formats.records import StoredRecord
from games.engine.review import Played
from games.infra.threads import giving_way, release_connection
from games.models import Game
from games.solo.models import Review
from games.tables.queries import record_of

# One at a time in a process: a crowd that opens one match makes one review, and moves share Python with one thread.
_making = threading.Lock()


def played(game: Game) -> Played:
    return Played.of(StoredRecord.model_validate(record_of(game)))


def review_of(game: Game) -> review.Review:
    """The game must have been dealt, and have ended."""
    judged = Review.objects.filter(game=game, judgement__isnull=False)
    if (stored := judged.first()) is None:
        release_connection()
        with _making:
            stored = judged.first() or _make(game)
    return cast(review.Review, {**cast(review.Judgement, stored.judgement), **cast(review.Tallies, stored.tallies)})


def _make(game: Game) -> Review:
    steps = played(game)
    made = Review(game=game, tallies=review.tallies(steps), judgement=review.judgement(steps))
    Review.objects.bulk_create(
        [made], update_conflicts=True, unique_fields=["game"], update_fields=["tallies", "judgement"]
    )
    return made


def tallies_of(game_ids: Iterable[int]) -> dict[int, review.Tallies]:
    """By game, of ended ones. One whose log is broken is left out."""
    wanted = set(game_ids)
    found = dict(Review.objects.filter(game__in=wanted).values_list("game", "tallies"))
    missing = Game.objects.filter(pk__in=wanted - found.keys()).defer("snapshot").prefetch_related("players")
    made = [Review(game=game, tallies=_tallies(game)) for game in giving_way(missing)]
    Review.objects.bulk_create(made, ignore_conflicts=True)
    found |= {each.game_id: each.tallies for each in made}
    return {game_id: tallies for game_id, tallies in found.items() if tallies}


def _tallies(game: Game) -> review.Tallies | None:
    try:
        return review.tallies(played(game))
    except ValidationError:
        return None
