from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone

from games.models import Game, Report
from games.reads.troubles import TROUBLES, troubles
from games.reads.vitals import games_set_aside, worker_is_alive

register = template.Library()

LATE = timedelta(seconds=10)


@register.inclusion_tag("admin/dashboard.html")
def dashboard() -> dict[str, Any]:
    now = timezone.now()
    return {
        "troubles": [TROUBLES[kind] for kind in troubles()],
        "set_aside": games_set_aside().only("pk").order_by("set_aside_at")[:20],
        "reports": Report.objects.filter(status=Report.Status.OPEN).count(),
        "running": Game.objects.filter(status=Game.Status.PLAYING).count(),
        "overdue": Game.objects.filter(deadline__lt=now - LATE).count(),
        "worker_alive": worker_is_alive(),
    }
