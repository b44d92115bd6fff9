from datetime import timedelta
from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from games.accounts.models import User
from games.accounts.site_settings import ServiceState
from games.models import Game, Report
from games.site.health import PROBLEMS, games_set_aside, problems, worker_is_alive

register = template.Library()

LATE = timedelta(seconds=10)


@register.simple_tag
def open_reports(user: User | AnonymousUser) -> int:
    """For the masthead, since a notification waits while its reader is on the site."""
    return Report.awaiting(user).count() if isinstance(user, User) and user.moderates else 0


@register.inclusion_tag("site/admin/dashboard.html")
def dashboard(user: User) -> dict[str, Any]:
    now = timezone.now()
    return {
        "problems": [PROBLEMS[kind] for kind in problems()],
        "failing": ServiceState.objects.filter(is_failing=True).order_by("service"),
        "is_superuser": user.is_superuser,
        "set_aside": games_set_aside().only("pk").order_by("set_aside_at")[:20],
        "reports": Report.awaiting(user).count(),
        "running": Game.objects.filter(status=Game.Status.PLAYING).count(),
        "overdue": Game.objects.filter(deadline__lt=now - LATE).count(),
        "worker_alive": worker_is_alive(),
    }
