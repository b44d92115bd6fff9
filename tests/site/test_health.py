import logging

import pytest

from games.models import Game
from games.tables.tasks import sweep
from unosite.logs import Redacting

pytestmark = pytest.mark.django_db


def test_readiness_notices_a_dead_worker_and_health_does_not(client, clock):
    sweep()
    assert client.get("/readyz").status_code == 200
    clock.skip(31)
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").status_code == 503


def test_metrics_need_their_token(client, settings, table, clock, ana):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "sixteen letters!"
    assert client.get("/metrics", headers={"Authorization": f"Bearer {ana.token}"}).status_code == 404
    table("red-1 red-2 red-3", "red-4 red-6", pace="days", cut_seconds=0, turn_seconds=600)
    ana.play("red-1")
    clock.skip(607)
    lines = client.get("/metrics", headers={"Authorization": "Bearer sixteen letters!"}).text.splitlines()
    figures = {name: float(value) for name, value in (line.split() for line in lines if line[0] != "#")}
    assert (figures["uno_deadline_lateness_seconds"], figures["uno_outbox_depth"]) == (7, 4)
    assert figures["uno_site_moves"] == Game.objects.get().moves.get().pk


@pytest.mark.breaks_a_game
def test_a_process_counts_only_its_own_moves(client, settings, table, ana, django_capture_on_commit_callbacks):
    def counted():
        text = client.get("/metrics", headers={"Authorization": "Bearer sixteen letters!"}).text
        return float(text.partition("\nuno_moves_total ")[2].split()[0])

    settings.METRICS_TOKEN = "sixteen letters!"
    table("red-1 red-2 red-3", "red-4 red-6")
    before = counted()
    with django_capture_on_commit_callbacks(execute=True):
        ana.play("red-1")
    Game.objects.get().moves.all().delete()
    assert counted() == before + 1


def test_a_logged_error_gives_no_secret_away(ana):
    error = ValueError(f"Failing row contains ({'ab' * 32}, ['red-6', 'wild-draw4']) {ana.token} /u/1-turn.abc/")
    record = logging.makeLogRecord({"msg": "Oops", "exc_info": (ValueError, error, None)})
    assert Redacting().format(record).endswith("([hidden], ['[hidden]', '[hidden]']) [hidden] /u/[hidden]/")
