"""A deadline is a column. A wake only says "look now", so it may come twice, late or never."""

import logging
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from games import pushes
from games.actions.lock import locked
from games.actions.uptime import note_worker, web_is_silent
from games.models import Game

logger = logging.getLogger(__name__)

PUT_OFF = timedelta(seconds=30)
MOST_IN_ONE_SWEEP = 1000


def meet_deadline(game_id: int) -> None:
    overdue = Game.objects.filter(pk=game_id, deadline__lte=timezone.now())
    if not overdue.exists() or web_is_silent():
        return
    try:
        with locked(game_id):
            pass  # taking the lock applies whatever is due
    except OperationalError:
        raise  # the database's fault, not this game's: the next sweep tries again
    except Exception:
        logger.exception("Game %s cannot meet its deadline, and is put off.", game_id)
        overdue.update(deadline=timezone.now() + PUT_OFF)


def sweep() -> None:
    """Wake a worker for every deadline that is overdue or near."""
    note_worker()
    if web_is_silent():
        return
    near = Game.objects.filter(deadline__lte=timezone.now() + pushes.WAKE_HORIZON).order_by("deadline")
    for game_id, deadline in near.values_list("pk", "deadline")[:MOST_IN_ONE_SWEEP]:
        assert deadline is not None
        pushes.wake_worker(game_id, deadline)
