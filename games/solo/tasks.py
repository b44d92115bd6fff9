from datetime import timedelta

from games.infra.celery import PeriodicTask, app
from games.solo.models import puzzle_day
from games.solo.services import puzzles


@app.task(name="games.prepare_puzzles", base=PeriodicTask)
def prepare_puzzles() -> None:
    """So that the day's first solver need not wait for the search."""
    for days in (0, 1):
        puzzles.prepare(puzzle_day() + timedelta(days=days))
