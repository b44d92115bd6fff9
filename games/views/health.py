"""For a load balancer and a monitor. `docs/deploying.md` says which to use for what."""

from collections.abc import Iterable, Iterator

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from games.reads import vitals
from games.reads.troubles import TROUBLES, stopping_moves, troubles
from games.runtime import process
from games.runtime.connections import open_sockets
from games.views.outages import Handler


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
    return _verdict(troubles())


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    wanted = f"Bearer {settings.METRICS_TOKEN}"
    if not settings.METRICS_TOKEN or not constant_time_compare(request.headers.get("Authorization", ""), wanted):
        raise Http404
    return HttpResponse(generate_latest(_Vitals()), content_type=CONTENT_TYPE_LATEST)


class _Vitals:
    def collect(self) -> Iterator[Metric]:
        found = set(troubles())
        yield CounterMetricFamily("uno_moves", "Moves committed by this process", process.counts["moves"])
        yield GaugeMetricFamily("uno_sockets", "Sockets open on this process", open_sockets.total())
        trouble = GaugeMetricFamily("uno_trouble", "1 for each thing that /readyz would name", labels=["kind"])
        for kind in TROUBLES:
            trouble.add_metric([kind], kind in found)
        yield trouble
        if "database" in found:
            return
        yield GaugeMetricFamily("uno_site_moves", "Moves made on the whole site", vitals.moves_made())
        yield GaugeMetricFamily("uno_deadline_lateness_seconds", "Age of the oldest unmet deadline", vitals.lateness())
        yield GaugeMetricFamily("uno_games_set_aside", "Broken games", vitals.games_set_aside().count())
        yield GaugeMetricFamily("uno_outbox_depth", "Notices that are due or being retried", vitals.outbox_depth())
        yield GaugeMetricFamily("uno_worker_alive", "1 if a worker has swept lately", vitals.worker_is_alive())


def _verdict(found: Iterable[str]) -> HttpResponse:
    lines = "".join(f"{TROUBLES[kind]}\n" for kind in found)
    return HttpResponse(lines or "ok\n", status=503 if lines else 200, content_type="text/plain; charset=utf-8")
