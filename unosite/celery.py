import os
from typing import Any

from celery import Celery
from celery.signals import worker_init, worker_ready

from unosite.collector import quieten_the_collector

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")

app = Celery("unosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["games"])
worker_ready.connect(quieten_the_collector)


@worker_init.connect
def limit_database_waits(**signal: Any) -> None:
    from unosite.postgresql.base import DatabaseWrapper  # only once Django is set up

    DatabaseWrapper.has_timeouts = True
