"""What the log and a visitor are told while Redis is away."""

import signal
import time

import httpx
import pytest

from tests.support.services import Postgres, Redis, needs, wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

LINE = "Redis does not answer (said at most once a minute)"


def send_form(site, path, **fields):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
        assert browser.get(path).status_code == 200
        return browser.post(path, data=fields, headers={"X-CSRFToken": browser.cookies["csrftoken"]})


def sign_up(site):
    return send_form(site, "/accounts/signup/", username="Carla", password1="tapa no monte")


def log_in_and_play(site):
    refused = send_form(site, "/accounts/login/", login="Carla", password="tapa no monte")
    assert (refused.status_code, "Back in a moment" in refused.text) == (503, True)
    ana, _ = players = site.players("Ana", "Bia")
    ana.open_table(players[1])
    ana.post("start")
    with ana.socket("page/") as socket:
        socket.send(type="heartbeat", visible=True)
        socket.next("heartbeat")
        socket.send(type="move", move={"do": "resign"})
        assert socket.next("ack", "refused")["type"] == "ack"


def test_down_at_the_start_then_frozen_then_killed(tmp_path, postgres):
    needs("redis-server", "Redis")
    with Postgres() as database, Redis() as redis:
        variables = {"DATABASE_URL": database.new_database(), "REDIS_URL": redis.url, "UNO_RATE_LIMITS": "on"}
        redis.crash()
        with Site(tmp_path, **variables) as site:
            site.start("celery", "-A", "unosite", "worker")
            site.start("celery", "-A", "unosite", "beat")
            site.serve()
            assert sign_up(site).status_code == 503
            log_in_and_play(site)
            wait_for(lambda: site.log.count(LINE) >= 3, 90)

            redis.start()
            wait_for(lambda: site.is_ready, 90)
            assert sign_up(site).status_code == 302
            redis.process.send_signal(signal.SIGSTOP)
            log_in_and_play(site)
            time.sleep(3)  # so that a worker's own calls to it time out too. It must still stop when it is asked
            redis.crash()
            log_in_and_play(site)
    assert "Traceback" not in site.log, site.log
    complaints = [line for line in site.log.splitlines() if any(word in line for word in ("WARNING", "ERROR"))]
    assert len(complaints) < 15, site.log
