"""Two servers, two workers and beat, on a PostgreSQL and a Redis of their own."""

import itertools
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import redis
from websockets.exceptions import ConnectionClosed

from tests.support.players import cards, until_answered
from tests.support.services import Postgres, Redis, free_port, is_listening, needs, race, wait_for
from tests.support.sites import Site
from tests.support.tournaments import Cup

pytestmark = pytest.mark.slow

WORKER, BEAT = ("celery", "-A", "unosite", "worker"), ("celery", "-A", "unosite", "beat")


def serve_on(port):
    return ("unosite", "serve", "--no-worker", "--port", str(port))


@pytest.fixture(scope="module")
def shape(tmp_path_factory, postgres):
    """The servers start together on an empty database, so they also race to migrate it."""
    needs("redis-server", "Redis")
    with Postgres() as database, Redis() as redis:
        variables = {"DATABASE_URL": database.new_database(), "REDIS_URL": redis.url}
        with Site(tmp_path_factory.mktemp("faults"), **variables) as site:
            ports = [free_port(), free_port()]
            servers = [site.start(*serve_on(port)) for port in ports]
            wait_for(lambda: all(map(is_listening, ports)), 90)
            site.urls = [f"http://127.0.0.1:{port}" for port in ports]
            workers = [site.start(*WORKER) for _ in range(2)]
            shape = SimpleNamespace(site=site, database=database, redis=redis, ports=ports, servers=servers)
            shape.workers, shape.beat = workers, site.start(*BEAT)
            wait_for(lambda: readiness(site).status_code == 200, 90)
            yield shape


def readiness(site):
    return httpx.get(f"{site.url}/readyz", trust_env=False, timeout=30)


def test_killing_a_server(shape, survives):
    with survives(shape.site):
        shape.servers[0].kill()
        shape.servers[0].wait()
        shape.servers[0] = shape.site.start(*serve_on(shape.ports[0]))
        wait_for(lambda: is_listening(shape.ports[0]), 90)


def test_killing_the_workers_and_beat(shape, survives):
    with survives(shape.site) as (traffic, _):
        for process in (*shape.workers, shape.beat):
            process.kill()
        traffic.goes_on()
        shape.workers, shape.beat = [shape.site.start(*WORKER) for _ in range(2)], shape.site.start(*BEAT)


def games_of(tournament_id):
    from games.models import Game

    return list(Game.objects.filter(tournament_id=tournament_id).order_by("pk").values_list("pk", flat=True))


def test_a_tournament_under_kills_and_racing_calls(shape):
    """Each start, and each round's last move, is sent to both servers at once while one of them and a worker die."""
    site, dice = shape.site, random.Random(32)
    players = site.players(*(f"P{number}x" for number in range(48)))
    night = Cup(*players, table={"seats": 2, "turn_seconds": 600})
    at_each_server = [site.player(night.organiser.name, night.organiser.token, url) for url in site.urls]

    def under_fire(*requests):
        def kill():
            time.sleep(dice.uniform(0.02, 0.25))
            at = dice.randrange(2)
            for process in (shape.servers[at], shape.workers[at]):
                process.kill()
                process.wait()
            shape.servers[at], shape.workers[at] = site.start(*serve_on(shape.ports[at])), site.start(*WORKER)

        reads = [(each, "GET", night.path) for each in at_each_server * 2]
        race(kill, *(partial(until_answered, *request) for request in (*requests, *reads)))
        wait_for(lambda: all(map(is_listening, shape.ports)), 90)

    under_fire(*((each, "POST", f"{night.path}/start") for each in at_each_server * 2))
    while night.read()["status"] == "running":
        *others, last = night.tables()
        for table in others:
            night.finish(table)
        resigning = ("POST", f"/games/{last['game']}/moves", {"do": "resign", "id": "once"})
        under_fire(*((night.people[name], *resigning) for name in last["players"][1:]))
    ended = night.read()
    contests = [[table for table in each["tables"] if not table["consolation"]] for each in ended["rounds"]]
    assert (list(map(len, contests)), len(ended["champions"])) == ([24, 12, 6, 3, 1], 1)
    for tables, following in itertools.pairwise(contests):
        seated = sorted(name for table in following for name in table["players"])
        assert seated == sorted(name for table in tables for name in table["advanced"])
    games = sorted(table["game"] for each in ended["rounds"] for table in each["tables"])
    assert site.inside(games_of, night.id) == games
    site.audit()


def test_redis_freezing_and_restarting_empty(shape, survives):
    with survives(shape.site) as (traffic, _):
        shape.redis.process.send_signal(signal.SIGSTOP)
        traffic.goes_on()
        shape.redis.crash()
        traffic.goes_on()
        assert "Redis does not answer" in readiness(shape.site).text
        shape.redis.start()


def test_a_socket_that_opens_while_redis_is_away_is_pushed_to_once_it_is_back(shape):
    ana, bia = shape.site.players("Ana", "Bia")
    ana.open_table(bia)
    shape.redis.crash()
    with ExitStack() as stack:
        try:
            socket = stack.enter_context(bia.socket())
            socket.view()
        finally:
            shape.redis.start()
        with redis.from_url(shape.redis.url) as server:
            wait_for(lambda: server.pubsub_channels(f"*table.{ana.game_id}.*"))
        assert ana.url != bia.url
        ana.post("chat", text="back")
        assert socket.view()["chat"][0]["text"] == "back"


def test_a_process_pushes_to_its_own_sockets_while_redis_is_away(shape):
    ana, _, bia = shape.site.players("Ana", "Caio", "Bia")
    ana.open_table()
    bia.game_id = ana.game_id
    with ana.socket() as socket:
        socket.view()
        shape.redis.crash()
        try:
            bia.post("join")
            assert len(socket.view()["players"]) == 2
        finally:
            shape.redis.start()


def test_postgresql_crashing(shape, survives):
    with survives(shape.site):
        shape.database.crash()
        shape.database.start()


@contextmanager
def hanging(database):
    """The postmaster stops first, so that it starts no backend that we would miss."""
    with ExitStack() as stopped:

        def stop(pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)
                stopped.callback(os.kill, pid, signal.SIGCONT)

        stop(database.pid)
        for child in Path(f"/proc/{database.pid}/task/{database.pid}/children").read_text().split():
            stop(int(child))
        yield


def test_postgresql_hanging(shape):
    site = shape.site
    ana, bia = players = site.players("Ana", "Bia")
    site.table(players, "red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0, turn_seconds=600)
    move, headers = {"do": "play", "card": "red-1", "id": "once"}, {"Authorization": f"Bearer {ana.token}"}
    # Three for each thread, so that most of them queue.
    paths = ["/", f"/games/{ana.game_id}/", f"/api/v1/games/{ana.game_id}"] * 24 + ["/settings/", "/healthz", "/readyz"]
    browser = httpx.Client(base_url=ana.url, headers=headers, cookies={"sessionid": ana.cookie}, trust_env=False)
    with browser, ana.socket() as socket, ThreadPoolExecutor(len(paths)) as threads:
        socket.view()
        logged = len(site.log)
        with hanging(shape.database):
            socket.send(type="move", move=move)
            assert set(threads.map(lambda path: browser.get(path, timeout=30).status_code, paths)) == {503}
            with pytest.raises(ConnectionClosed, match="1013"):
                socket.next("ack", "refused")
            assert ana.refusal("moves", **move) == (503, "unavailable")
            wait_for(lambda: "games.sweep is left for later" in site.log[logged:])  # so a worker is free again
    assert cards(until_answered(ana, "POST", "moves", move)) == [2, 3]
    until_answered(bia, "GET", "")
    site.table(players, "red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0, turn_seconds=2)
    with ana.socket() as socket:
        socket.view(lambda view: cards(view)[0] > 3)  # a worker has timed her out
    assert "Traceback" not in site.log[logged:]


def wake_again(game_id, times):
    from games.infra.celery import app

    for countdown in range(times):
        for _ in range(3):
            app.send_task("games.meet_deadline", [game_id], countdown=countdown / 2)


def garble(game_id):
    from games.models import Game

    Game.objects.filter(pk=game_id).update(snapshot="garbage")


def test_tasks_that_come_twice_and_late_and_a_snapshot_that_is_unreadable(shape, survives):
    with survives(shape.site) as (traffic, waiting_game):
        shape.site.inside(wake_again, waiting_game, 20)
        for game_id in (waiting_game, traffic.games[-1]):
            shape.site.inside(garble, game_id)
    assert f"Game {waiting_game}'s snapshot is unreadable" in shape.site.log


def test_every_process_stops_cleanly_when_asked(shape):
    for process in (processes := [*shape.servers, *shape.workers, shape.beat]):
        process.terminate()
    assert [process.wait(20) for process in processes] == [0] * 5
