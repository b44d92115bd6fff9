"""A vacation, a sanction, a new name or a closing touches every game of one player, who may be in hundreds.

One transaction for all of them would stop every table on SQLite. So the account changes first, with a chore for each
game, and each chore is done and deleted in that game's own transaction. A worker finishes any that a crash leaves.
"""

import logging
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from games.actions.lock import locked
from games.actions.steps import accounts
from games.models import Chore, Game
from games.runtime import faults
from games.runtime.threads import giving_way
from unosite.accounts.models import User

logger = logging.getLogger(__name__)

LEFT_OVER_AFTER = timedelta(seconds=10)


def leave(user: User, kind: str, game_ids: Iterable[int], moderator: User | None = None) -> None:
    """In the transaction that changes the account. Call `finish` after it."""
    about = {"user_id": user.pk, "kind": kind, "moderator_id": moderator and moderator.pk, "at": timezone.now()}
    Chore.objects.bulk_create((Chore(game_id=game_id, **about) for game_id in game_ids), batch_size=500)


def finish(user: User) -> None:
    _finish(Chore.objects.filter(user_id=user.pk))


def finish_left_over() -> None:
    _finish(Chore.objects.filter(at__lt=timezone.now() - LEFT_OVER_AFTER))


def _finish(chores: QuerySet[Chore]) -> None:
    for chore in giving_way(list(chores.order_by("pk"))):
        try:
            _do(chore)
        except Exception as error:
            logger.warning(
                "A chore (%s) is left for later: %r", chore, error, exc_info=not faults.is_unavailable(error)
            )
            if faults.is_recent():
                return  # the rest would fail too


def _do(chore: Chore) -> None:
    user, undone = User.objects.filter(pk=chore.user_id).first(), Chore.objects.filter(pk=chore.pk)
    if user is None or not Game.objects.filter(pk=chore.game_id).exists():
        undone.delete()
        return
    with locked(chore.game_id, even_if_broken=True) as table:
        if not undone.delete()[0]:
            return  # another process was first
        if chore.kind == Chore.VACATION:
            accounts.follow_vacation(table, user)
        elif chore.kind == Chore.CLOSING:
            accounts.follow_closing(table, user)
        elif chore.kind == Chore.RENAMING:
            accounts.follow_renaming(table, user)
        else:
            accounts.follow_sanction(table, user, chore.kind, chore.moderator_id)
