"""What `celery -A unosite` finds."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")

from games.infra.celery import app

__all__ = ["app"]
