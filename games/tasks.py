import threading
from collections.abc import Callable

from games.actions import deadlines
from games.models import Notice
from games.notices import delivery
from games.ratings import entering
from unosite.celery import app

_busy = {job: threading.Lock() for job in ("ratings", *Notice.Channel)}


@app.task(name="games.meet_deadline")
def meet_deadline(game_id: int) -> None:
    deadlines.meet_deadline(game_id)


@app.task(name="games.sweep")
def sweep() -> None:
    deadlines.sweep()


@app.task(name="games.deliver")
def deliver(channel: str) -> None:
    _on_one_thread(channel, lambda: delivery.deliver(Notice.Channel(channel)))


@app.task(name="games.enter_ended_games")
def enter_ended_games() -> None:
    _on_one_thread("ratings", entering.enter_ended_games)


def _on_one_thread(job: str, work: Callable[[], object]) -> None:
    """A slow job must not take the threads that deadlines need. If it is under way, beat will ask again soon."""
    if _busy[job].acquire(blocking=False):
        try:
            work()
        finally:
            _busy[job].release()
