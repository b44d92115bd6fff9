import socket
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.services import wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

TOKEN = "a token for the monitor"
HANDS = ("red-1 red-2", "red-3 red-4")


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("strict"), UNO_RATE_LIMITS="on", UNO_METRICS_TOKEN=TOKEN) as site:
        site.serve()
        yield site
    assert "Traceback" not in site.log, site.log


@pytest.fixture
def cast(strict):
    players = strict.players("Ana", "Bia")
    strict.table(players, *HANDS, turn_seconds=600)
    return players


def sockets_open(site):
    metrics = httpx.get(f"{site.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False).text
    return float(next(line for line in metrics.splitlines() if line.startswith("uno_sockets ")).split()[1])


def test_a_huge_body_is_refused_before_it_has_been_sent(strict):
    with socket.create_connection(("127.0.0.1", httpx.URL(strict.url).port), timeout=20) as line:
        line.sendall(
            b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n" + b" " * 70_000
        )
        assert line.recv(1000).startswith(b"HTTP/1.1 413")


def test_a_huge_frame_closes_only_that_socket(cast):
    ana, bia = cast
    with ana.socket() as mine, bia.socket() as hers:
        mine.send(type="chat", chat={"text": "x" * 70_000})
        with pytest.raises(ConnectionClosed, match="1009"):
            mine.next("nothing")
        ana.play("red-1")
        assert hers.view(lambda view: view["top"] == "red-1")


def test_a_flood_of_frames_is_turned_away(cast):
    with cast[0].socket() as mine:
        for _ in range(101):
            mine.send(type="noise")
        errors = [mine.next("refused")["error"] for _ in range(101)]
        with pytest.raises(ConnectionClosed, match="4429"):
            mine.next()
    assert errors == ["malformed"] * 100 + ["too_fast"]


def test_moves_that_take_the_game_on_do_not_count_as_a_flood(strict):
    ana, bia = players = strict.players("Ana", "Bia")
    strict.table(players, "green-1 green-2", "green-3 green-4", turn_seconds=600)
    with ana.socket() as mine:
        for _ in range(99):
            mine.send(type="noise")
        assert {mine.next("refused")["error"] for _ in range(99)} == {"malformed"}
        for _ in range(3):
            mine.send(type="move", move={"do": "draw"})
            assert mine.next("ack", "refused")["type"] == "ack"
            bia.move("draw")


def test_a_user_has_sixty_sockets_and_gets_them_back(strict, cast):
    ana, bia = cast
    with ExitStack() as stack:
        for _ in range(60):
            stack.enter_context(ana.socket()).view()
        with ana.socket() as one_more, bia.socket() as hers:
            assert one_more.next()["error"] == "too_many_sockets"
            assert hers.next()["type"] == "view"
    wait_for(lambda: sockets_open(strict) == 0)


def test_a_client_that_stops_reading_is_dropped(tmp_path):
    with Site(tmp_path, UNO_METRICS_TOKEN=TOKEN) as site, socket.socket() as line:
        site.serve()
        ana, bia = site.players("Ana", "Bia")
        ana.open_table(bia)
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        line.connect(("127.0.0.1", httpx.URL(site.url).port))
        line.sendall(
            f"GET /ws/games/{ana.game_id}/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {bia.token}\r\n"
            f"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        wait_for(lambda: sockets_open(site) == 1)
        for _ in range(80):  # some 12 MB of views, which is more than the kernel will hold for it
            ana.post("chat", text="🎉" * 500)
        wait_for(lambda: sockets_open(site) == 0)
    assert "its client has stopped reading" in site.log
