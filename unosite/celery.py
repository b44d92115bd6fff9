import os

from celery import Celery
from celery.signals import worker_ready
from celery.worker import state

from unosite.collector import quieten_the_collector

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")

app = Celery("unosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["games", "games.groups", "games.site"])
worker_ready.connect(quieten_the_collector)


def is_stopping() -> bool:
    """A worker stops only once its tasks have ended, so one that works through a backlog asks between steps."""
    return state.should_stop is not None
