from django.utils import timezone

from games.infra.celery import PeriodicTask, app, do_each
from games.tournaments.services import knockouts, progress


@app.task(name="games.tend_tournaments", base=PeriodicTask)
def tend_tournaments() -> None:
    do_each(knockouts.open_for, knockouts.awaited())
    do_each(progress.catch_up, sorted(progress.behind(timezone.now())))
