"""For a load balancer and a monitor. `docs/deploying.md` says which to use for what."""

from collections.abc import Iterator

from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError, connection
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from redis import RedisError

from games.connections import open_sockets
from games.reads import vitals


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 once the site can take a move, which needs only the database."""
    return _verdict(_database_trouble())


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """200 when pushes and deadlines work too."""
    return _verdict(_database_trouble() or _redis_trouble() or _worker_trouble())


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    wanted = f"Bearer {settings.METRICS_TOKEN}"
    if not settings.METRICS_TOKEN or not constant_time_compare(request.headers.get("Authorization", ""), wanted):
        raise Http404
    return HttpResponse(generate_latest(_Vitals()), content_type=CONTENT_TYPE_LATEST)


class _Vitals:
    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily("uno_moves", "Moves made on the whole site", vitals.moves_made())
        yield GaugeMetricFamily("uno_sockets", "Sockets open on this process", open_sockets.total())
        yield GaugeMetricFamily("uno_deadline_lateness_seconds", "Age of the oldest unmet deadline", vitals.lateness())
        yield GaugeMetricFamily("uno_outbox_depth", "Notices that are due or being retried", vitals.outbox_depth())
        yield GaugeMetricFamily("uno_worker_alive", "1 if a worker has swept lately", vitals.worker_is_alive())


def _verdict(trouble: str | None) -> HttpResponse:
    return HttpResponse(f"{trouble or 'ok'}\n", status=503 if trouble else 200, content_type="text/plain")


def _database_trouble() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return "The database does not answer."
    return None


def _redis_trouble() -> str | None:
    try:
        cache.get("readyz")
    except RedisError:
        return "Redis does not answer."
    return None


def _worker_trouble() -> str | None:
    return None if vitals.worker_is_alive() else "No worker has swept lately. Are a worker and beat running?"
