from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone

from games.models import Game, Report
from games.reads.vitals import worker_is_alive

register = template.Library()

LATE = timedelta(seconds=10)


@register.inclusion_tag("admin/dashboard.html")
def dashboard() -> dict[str, Any]:
    now = timezone.now()
    return {
        "reports": Report.objects.filter(status=Report.Status.OPEN).count(),
        "running": Game.objects.filter(status=Game.Status.PLAYING).count(),
        "overdue": Game.objects.filter(deadline__lt=now - LATE).count(),
        "worker_alive": worker_is_alive(),
    }
