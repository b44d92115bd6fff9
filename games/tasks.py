import threading

from games.actions import deadlines
from games.models import Notice
from games.notices import delivery
from games.ratings import entering
from unosite.celery import app

_entering = threading.Lock()


@app.task(name="games.meet_deadline")
def meet_deadline(game_id: int) -> None:
    deadlines.meet_deadline(game_id)


@app.task(name="games.sweep")
def sweep() -> None:
    deadlines.sweep()


@app.task(name="games.deliver")
def deliver(channel: str) -> None:
    delivery.deliver(Notice.Channel(channel))


@app.task(name="games.enter_ended_games")
def enter_ended_games() -> None:
    # Waiting for the ratings' lock would only take threads from the deadlines. Beat asks again soon.
    if _entering.acquire(blocking=False):
        try:
            entering.enter_ended_games()
        finally:
            _entering.release()
