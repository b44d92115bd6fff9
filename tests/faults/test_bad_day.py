"""Real processes on a host that lets them down. How long each case takes is in the `bad-day` benchmark."""

import itertools
import json
import os
import re
import resource
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta

import httpx
import psycopg
import pytest
from django.urls import get_resolver
from playwright.sync_api import expect

from tests.release.surface import routes
from tests.support.players import cards
from tests.support.services import Postgres, free_port, is_listening, wait_for
from tests.support.sites import Site
from unosite.asgi import THREADS

pytestmark = pytest.mark.slow

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")
TOKEN = "sixteen letters!"
FREEZE = """
import os, signal
from games.tables.writing.locking import locked
from games.site import background
background.start(with_worker=False)
with locked({game_id}):
    os.kill(os.getpid(), signal.SIGSTOP)
"""


def get(site, path, player=None, timeout=30, **headers):
    cookies = {"sessionid": player.cookie} if player else None
    headers = {"Authorization": f"Bearer {TOKEN}", **headers}
    return httpx.get(f"{site.url}{path}", headers=headers, cookies=cookies, trust_env=False, timeout=timeout)


def dealt(site, *hands, **layout):
    players = site.players("Ana", "Bia")
    site.table(players, *(hands or HANDS), **{"cut_seconds": 0, "turn_seconds": 600, **layout})
    return players


@pytest.fixture(scope="module")
def on_postgres(tmp_path_factory, postgres):
    with Postgres() as database:
        variables = {"DATABASE_URL": database.new_database(), "UNO_METRICS_TOKEN": TOKEN}
        with Site(tmp_path_factory.mktemp("bad-day"), **variables) as site:
            site.serve()
            site.database = database
            yield site
        assert "Traceback" not in site.log, site.log


@pytest.fixture(scope="module")
def on_sqlite(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("bad-day"), UNO_METRICS_TOKEN=TOKEN) as site:
        site.server = site.serve()
        yield site


def test_a_game_whose_row_is_held_cannot_take_every_thread(on_postgres):
    (stuck, _), (other, _) = dealt(on_postgres), dealt(on_postgres)
    with psycopg.connect(on_postgres.environment["DATABASE_URL"]) as holder, ExitStack() as sockets:
        holder.execute("SELECT 1 FROM games_game WHERE id = %s FOR UPDATE", [stuck.game_id])
        for socket_ in [sockets.enter_context(stuck.socket()) for _ in range(30)]:
            socket_.send(type="move", move={"do": "play", "card": "red-1", "id": "again"})
        with other.socket() as bystander:
            bystander.send(type="move", move={"do": "play", "card": "red-1"})
            assert bystander.next("ack", "refused")["type"] == "ack"
        assert stuck.refusal("moves", do="play", card="red-1") == (503, "unavailable")
    assert cards(stuck.play("red-1", id="again")) == [2, 3]


def test_puzzles_that_wait_to_be_found_cannot_take_every_thread(on_postgres):
    ana, bia = dealt(on_postgres)
    days = [datetime.now(UTC).date() - timedelta(days=age) for age in range(1, 21)]
    with ThreadPoolExecutor(len(days)) as threads:
        asked = [
            threads.submit(get, on_postgres, f"/api/v1/puzzles/{day}", timeout=300, Authorization=f"Bearer {bia.token}")
            for day in days
        ]
        wait_for(lambda: any(each.done() for each in asked), 120)
        assert cards(ana.play("red-1")) == [2, 3]
        assert sum(not each.done() for each in asked) > THREADS
    assert {each.result().status_code for each in asked} == {200}


def test_nobody_is_timed_out_while_their_games_row_is_held(on_postgres):
    ana, _ = dealt(on_postgres, turn_seconds=4)
    ends_at = datetime.fromisoformat(ana.view()["turn_ends_at"])
    with psycopg.connect(on_postgres.environment["DATABASE_URL"]) as holder:
        holder.execute("SELECT 1 FROM games_game WHERE id = %s FOR UPDATE", [ana.game_id])
        while datetime.now(UTC) < ends_at + timedelta(seconds=0.5):
            assert ana.refusal("moves", do="play", card="red-1") == (503, "unavailable")
    assert cards(ana.play("red-1")) == [2, 3]


def test_a_database_that_hangs_does_not_hang_the_checks(on_postgres):
    with psycopg.connect(on_postgres.environment["DATABASE_URL"], autocommit=True) as own:
        others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
        backends = [on_postgres.database.pid, *(pid for (pid,) in own.execute(others))]

    def says_so():
        with suppress(httpx.TimeoutException):
            return httpx.get(f"{on_postgres.url}/readyz", trust_env=False, timeout=1).text.startswith("The database")

    with ExitStack() as frozen:
        for pid in backends:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)
                frozen.callback(os.kill, pid, signal.SIGCONT)
        wait_for(says_so)
    wait_for(lambda: get(on_postgres, "/healthz").status_code == 200)


def test_a_frozen_process_loses_the_row_that_it_holds(on_postgres):
    ana, _ = dealt(on_postgres)
    frozen = on_postgres.start("unosite", "shell", "-c", FREEZE.format(game_id=ana.game_id))
    try:
        assert os.WIFSTOPPED(os.waitpid(frozen.pid, os.WUNTRACED)[1])
        wait_for(lambda: ana.request("POST", "moves", {"do": "play", "card": "red-1"}).status_code == 200)
    finally:
        frozen.kill()


def test_while_postgresql_is_away_it_says_so_and_nobody_is_timed_out(on_postgres):
    ana, _ = dealt(on_postgres, turn_seconds=6)
    ends_at = datetime.fromisoformat(ana.view()["turn_ends_at"])
    on_postgres.database.crash()
    try:
        assert ana.refusal("moves", do="play", card="red-1") == (503, "unavailable")
        assert "Your games are safe" in get(on_postgres, "/", ana).text
        assert get(on_postgres, "/healthz").text == "The database does not answer.\n"
        assert 'uno_trouble{kind="database"} 1.0' in get(on_postgres, "/metrics").text
        wait_for(lambda: datetime.now(UTC) > ends_at + timedelta(seconds=1))
    finally:
        on_postgres.database.start()
    wait_for(lambda: ana.request("POST", "moves", {"do": "play", "card": "red-1"}).status_code != 503)
    assert cards(ana.view()) == [2, 3]


def test_while_postgresql_is_away_no_route_answers_500(tmp_path, postgres):
    paths = [re.sub(r"<\w+>", "1", route) for route in routes(get_resolver().url_patterns)]
    with Postgres() as database, Site(tmp_path, DATABASE_URL=database.new_database()) as site:
        site.serve()
        [ana] = site.players("Ana")
        secret = "a" * 32
        headers = {"Authorization": f"Bearer {ana.token}", "X-CSRFToken": secret}
        logins = {"visitor": f"csrftoken={secret}", "player": f"csrftoken={secret}; sessionid={ana.cookie}"}
        requests = list(itertools.product(logins, ("GET", "POST"), paths))

        def status_of(request):
            who, method, path = request
            return browser.request(method, path, headers=headers | {"Cookie": logins[who]}).status_code

        database.crash()
        try:
            with (
                httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser,
                ThreadPoolExecutor(16) as pool,
            ):
                statuses = dict(zip(requests, pool.map(status_of, requests), strict=True))
        finally:
            database.start()
    assert [request for request, status in statuses.items() if status == 500] == []
    assert statuses["player", "POST", "groups/1/deal/"] == statuses["visitor", "GET", "api/v1/groups/1"] == 503


def test_even_a_quick_restart_is_given_back(on_postgres):
    ana, _ = dealt(on_postgres)
    ends_at = ana.view()["turn_ends_at"]
    on_postgres.database.crash()
    on_postgres.database.start()
    wait_for(lambda: ana.request("GET", "").json().get("turn_ends_at", "") > ends_at)


def test_a_full_disk_is_named_and_reading_still_works(on_sqlite):
    ana, _ = dealt(on_sqlite)
    # To the process, a file that cannot grow is a full disk.
    usual = resource.prlimit(on_sqlite.server.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    try:
        assert ana.refusal("moves", do="play", card="red-1") == (503, "unavailable")
        health = get(on_sqlite, "/healthz")
        assert health.status_code == 503
        assert "disk full" in health.text
        assert 'uno_trouble{kind="disk"} 1.0' in get(on_sqlite, "/metrics").text
        for page in ("/", "/history/", "/settings/", f"/games/{ana.game_id}/"):
            assert get(on_sqlite, page, ana).status_code == 200, page
        with ana.socket() as socket_:
            assert cards(socket_.view()) == [3, 3]
    finally:
        resource.prlimit(on_sqlite.server.pid, resource.RLIMIT_FSIZE, usual)
    assert cards(ana.play("red-1")) == [2, 3]
    wait_for(lambda: get(on_sqlite, "/healthz").status_code == 200)


def test_a_crowd_signs_up_beside_a_table(on_sqlite):
    ana, _ = dealt(on_sqlite)

    def sign_up(number):
        with httpx.Client(base_url=on_sqlite.url, trust_env=False, timeout=120) as browser:
            fields = {"username": f"Pupil_{'abcdefghjkmnopqrstuv'[number]}", "password1": "tapa no monte"}
            browser.get("/accounts/signup/")
            answer = browser.post(
                "/accounts/signup/", data=fields, headers={"X-CSRFToken": browser.cookies["csrftoken"]}
            )
            return answer.status_code

    with ThreadPoolExecutor(20) as crowd:
        answers = crowd.map(sign_up, range(20))
        assert cards(ana.play("red-1")) == [2, 3]
        assert list(answers) == [302] * 20


def test_a_download_comes_in_pieces_and_a_browser_gets_them_all(on_sqlite, chromium):
    ana, bia = on_sqlite.players("Ana", "Bia")
    for _ in range(25):
        ana.open_table(bia)
        ana.post("start")
        ana.move("resign")
    assert get(on_sqlite, "/settings/data.json", ana).headers["Transfer-Encoding"] == "chunked"
    with chromium.new_context() as browser:
        browser.add_cookies([{"name": "sessionid", "value": ana.cookie, "url": ana.url}])
        page = browser.new_page()
        page.goto(f"{ana.url}/settings/")
        page.get_by_text("Account", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download my data").click()
        assert len(json.loads(download.value.path().read_text())["games"]) == 25
        expect(page.get_by_role("heading", level=1)).to_have_text("Settings")


def test_behind_a_tunnel_with_no_address_set_the_page_and_the_log_name_the_variable(on_sqlite):
    assert "UNO_SITE_URL" in get(on_sqlite, "/", Host="tunnel.example.org").text
    assert "'tunnel.example.org'. If that is this site's address, set UNO_SITE_URL to it.\n" in on_sqlite.log
    assert "ALLOWED_HOSTS" not in on_sqlite.log


@pytest.mark.parametrize("lifespan", ["auto", "off"])
def test_deadlines_run_under_plain_uvicorn_after_one_serve(tmp_path, lifespan):
    port = free_port()
    with Site(tmp_path) as site:
        first = site.serve(port=port)
        first.terminate()
        first.wait()
        site.start("uvicorn", "unosite.asgi:application", "--port", str(port), "--lifespan", lifespan)
        wait_for(lambda: is_listening(port))
        ana, _ = dealt(site, turn_seconds=2)
        wait_for(lambda: cards(ana.view())[0] > 3)
        wait_for(lambda: site.is_ready)


def test_serve_raises_its_limit_of_files_and_says_when_it_is_reached(tmp_path):
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    with Site(tmp_path) as site, ExitStack() as connections:
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, usual[1]))
        try:
            server = site.serve()
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, usual)
        assert resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (100, 100))[0] > 1024
        for _ in range(120):
            connections.enter_context(socket.create_connection(("127.0.0.1", httpx.URL(site.url).port)))
        wait_for(lambda: "has reached its limit of 100 open files" in site.log)
        connections.close()
        wait_for(lambda: get(site, "/healthz").status_code == 200)
