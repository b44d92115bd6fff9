import os

from celery import Celery
from celery.signals import worker_ready

from unosite.collector import quieten_the_collector

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")

app = Celery("unosite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["games"])
worker_ready.connect(quieten_the_collector)
