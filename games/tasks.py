from games.actions import deadlines
from games.models import Notice
from games.notices import delivery
from unosite.celery import app


@app.task(name="games.meet_deadline")
def meet_deadline(game_id: int) -> None:
    deadlines.meet_deadline(game_id)


@app.task(name="games.sweep")
def sweep() -> None:
    deadlines.sweep()


@app.task(name="games.deliver")
def deliver(channel: str) -> None:
    delivery.deliver(Notice.Channel(channel))
