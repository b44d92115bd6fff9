"""A deadline is a column. A wake only says "look now", so it may come twice, late or never."""

import logging
from datetime import timedelta

from django.db import OperationalError
from django.db.models import Q
from django.utils import timezone

from games import pushes
from games.actions.lock import locked
from games.actions.uptime import note_worker, web_is_silent
from games.models import Game
from unosite.prepared import FIRST, SECOND, Select

logger = logging.getLogger(__name__)

PUT_OFF = timedelta(seconds=30)
LOST = timedelta(milliseconds=250)  # a wake that is this late is not coming
MOST_IN_ONE_SWEEP = 1000

_DUE = Select(lambda: Game.objects.filter(pk=FIRST, deadline__lte=SECOND).values_list("pk"))


def meet_deadline(game_id: int) -> None:
    now = timezone.now()
    if not _DUE(game_id, now) or web_is_silent():
        return
    try:
        with locked(game_id, only_to_catch_up=True):
            pass  # taking the lock applies whatever is due
    except OperationalError:
        raise  # the database's fault, not this game's: the next sweep tries again
    except Exception:
        logger.exception("Game %s cannot meet its deadline, and is put off.", game_id)
        Game.objects.filter(pk=game_id, deadline__lte=now).update(deadline=timezone.now() + PUT_OFF, woken=False)


def sweep() -> None:
    """Wake a worker for every deadline that has come near, or whose wake has been lost."""
    note_worker()
    if web_is_silent():
        return
    now = timezone.now()
    near = Game.objects.filter(Q(woken=False) | Q(deadline__lte=now - LOST), deadline__lte=now + pushes.WAKE_HORIZON)
    for game_id, deadline in near.order_by("deadline").values_list("pk", "deadline")[:MOST_IN_ONE_SWEEP]:
        assert deadline is not None
        pushes.wake_worker(game_id, deadline)
