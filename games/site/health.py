"""How the site is doing, for a load balancer, a monitor and the admin. See `docs/deploying.md`."""

import shutil
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection
from django.db.models import Max, Min, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from redis import RedisError

from games.infra import faults, process
from games.infra.process import open_sockets
from games.models import Game, Heartbeat, LoggedMove, Notification
from games.web.middleware import Handler

WORKER_SILENCE = timedelta(seconds=30)

MIN_FREE_BYTES = 1024**2
MAX_SECONDS_LATE = 30

PROBLEMS = {
    "database": _("The database does not answer."),
    "disk": _("The database cannot be written to. Is its disk full?"),
    "writes": _("Writes to the database are held up."),
    "files": _("The limit of open files is reached, so new pages cannot connect."),
    "redis": _("Redis does not answer."),
    "worker": _("No worker has swept lately. Are a worker and beat running?"),
    "late": _("Deadlines are over 30 s late."),
    "set_aside": _("A game is broken, and set aside for a moderator."),
}


def worker_is_alive() -> bool:
    return Heartbeat.objects.filter(kind=Heartbeat.WORKER, at__gt=timezone.now() - WORKER_SILENCE).exists()


def moves_made() -> int:
    """The last id, since counting the rows would read them all."""
    return LoggedMove.objects.aggregate(last=Max("pk"))["last"] or 0


def lateness() -> float:
    """A game that is set aside is late from then on, though its deadline keeps being put off."""
    now = timezone.now()
    overdue = Game.objects.filter(deadline__lt=now).aggregate(first=Min("deadline"))["first"]
    stopped = games_set_aside().aggregate(first=Min("set_aside_at"))["first"]
    return (now - min(overdue or now, stopped or now)).total_seconds()


def games_set_aside() -> QuerySet[Game]:
    return Game.objects.filter(set_aside_at__isnull=False)


def outbox_depth() -> int:
    return Notification.objects.filter(Q(due_at__lte=timezone.now()) | Q(failures__gt=0)).count()


def stopping_moves() -> str | None:
    if process.heartbeat_is_stuck():  # so a query of ours might hang too
        return "database" if connection.vendor == "postgresql" else "writes"
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return "database"
    if faults.writes_fail() or (connection.vendor == "sqlite" and _free_bytes() < MIN_FREE_BYTES):
        return "disk"
    return "writes" if process.heartbeat_is_late() else None


def problems() -> Iterator[str]:
    if stopped := stopping_moves():
        yield stopped
    if process.is_out_of_files():
        yield "files"
    try:
        cache.get("readyz")
    except RedisError:
        yield "redis"
    if stopped == "database":
        return
    if not worker_is_alive():
        yield "worker"
    if Game.objects.filter(deadline__lt=timezone.now() - timedelta(seconds=MAX_SECONDS_LATE)).exists():
        yield "late"
    if games_set_aside().exists():
        yield "set_aside"


def _free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def answer_for_any_host(get_response: Handler) -> Handler:
    """Middleware. A monitor asks a process by its own name, and these three answers hold no address to poison."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path in ("/healthz", "/readyz", "/metrics"):
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 while this process can take a move, which needs only the database."""
    return _verdict(filter(None, [stopping_moves()]))


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """200 when pushes and deadlines work too."""
    return _verdict(problems())


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    wanted = f"Bearer {settings.METRICS_TOKEN}"
    if not settings.METRICS_TOKEN or not constant_time_compare(request.headers.get("Authorization", ""), wanted):
        raise Http404
    return HttpResponse(generate_latest(_Metrics()), content_type=CONTENT_TYPE_LATEST)


class _Metrics:
    def collect(self) -> Iterator[Metric]:
        found = set(problems())
        yield CounterMetricFamily("uno_moves", "Moves committed by this process", process.counts["moves"])
        yield GaugeMetricFamily("uno_sockets", "Sockets open on this process", open_sockets.total())
        problem = GaugeMetricFamily("uno_trouble", "1 for each thing that /readyz would name", labels=["kind"])
        for kind in PROBLEMS:
            problem.add_metric([kind], kind in found)
        yield problem
        if "database" in found:
            return
        yield GaugeMetricFamily("uno_site_moves", "Moves made on the whole site", moves_made())
        yield GaugeMetricFamily("uno_deadline_lateness_seconds", "Age of the oldest unmet deadline", lateness())
        yield GaugeMetricFamily("uno_games_set_aside", "Broken games", games_set_aside().count())
        yield GaugeMetricFamily("uno_outbox_depth", "Notices that are due or being retried", outbox_depth())
        yield GaugeMetricFamily("uno_worker_alive", "1 if a worker has swept lately", worker_is_alive())


def _verdict(found: Iterable[str]) -> HttpResponse:
    lines = "".join(f"{PROBLEMS[kind]}\n" for kind in found)
    return HttpResponse(lines or "ok\n", status=503 if lines else 200, content_type="text/plain; charset=utf-8")
