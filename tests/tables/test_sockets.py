"""The socket protocol, on one process with no set-up and across two processes on Redis."""

import itertools
from contextlib import ExitStack

import httpx
import psycopg
import pytest
import redis
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support import rigging

HANDS = ("red-1 red-2 wild", "red-3 red-4 wild")


@pytest.fixture
def cast(site):
    ana, bia, zeca = site.players("Ana", "Bia", "Zeca")
    zeca.game_id = site.table([ana, bia], *HANDS, cut_seconds=0, turn_seconds=600)
    return ana, bia, zeca


def test_a_move_is_acknowledged_and_each_watcher_gets_their_own_view(cast):
    ana, bia, zeca = cast
    with ana.socket() as mine, bia.socket() as hers, zeca.socket() as his:
        version = mine.view()["version"]
        assert hers.view()["version"] == his.view()["version"] == version
        mine.send(type="move", move={"do": "play", "card": "red-1", "id": "a", "seen": version})
        assert mine.next() == {"type": "ack", "id": "a", "version": version + 1}
        views = [socket.view() for socket in (mine, hers, his)]
    assert [view["hand"] for view in views] == [["red-2", "wild"], ["red-3", "red-4", "wild"], []]
    assert {**views[1], "now": None} == {**bia.view(), "now": None}


def test_a_move_sent_again_on_a_new_socket_is_applied_once(cast):
    ana, *_ = cast
    acks = []
    for _ in range(2):
        with ana.socket() as socket:
            socket.send(type="move", move={"do": "play", "card": "red-1", "id": "a"})
            acks.append(socket.next("ack", "refused"))
    assert acks[0] == acks[1]
    assert ana.view()["hand"] == ["red-2", "wild"]


def test_bad_frames_are_refused_and_the_socket_lives_on(cast):
    _, bia, _ = cast
    frames = ["", "{", "[]", "[" * 30_000, b"bytes", '{"type": 1}', '{"type": "move"}', '{"type": "move", "move": 3}']
    with bia.socket() as socket:
        version = socket.view()["version"]
        for frame in frames:
            socket.connection.send(frame)
            assert socket.next()["error"] == "malformed"
        socket.send(type="move", move={"do": "timeout", "id": "t"})
        assert socket.next().items() >= {"type": "refused", "id": "t", "error": "malformed"}.items()
        socket.send(type="move", move={"do": "draw", "id": "d"})
        assert socket.next() == {
            "type": "refused",
            "id": "d",
            "error": "not_your_turn",
            "message": "It is not your turn.",
        }
        socket.send(type="heartbeat")
        assert socket.next()["version"] == version


def test_a_spectator_cannot_move_or_write(cast):
    *_, zeca = cast
    with zeca.socket() as socket:
        socket.send(type="move", move={"do": "resign"})
        socket.send(type="chat", chat={"text": "boo"})
        assert [socket.next("refused")["error"] for _ in range(2)] == ["not_seated"] * 2


def test_a_login_cookie_works_only_from_our_own_origin(cast):
    ana, *_ = cast
    cookie = {"Cookie": f"sessionid={ana.cookie}"}
    with ana.socket(headers={**cookie, "Origin": ana.url}) as socket:
        assert socket.view()["seat"] == 0
    for headers in (
        cookie,
        {**cookie, "Origin": "https://elsewhere.example"},
        {**cookie, "Origin": "http://127.0.0.1:1"},
        {**cookie, "Origin": "null"},
        {"Origin": ana.url},
        {"Authorization": "Bearer wrong"},
    ):
        with pytest.raises(InvalidStatus, match="403"), ana.socket(headers=headers):
            pass


def test_a_private_table_or_a_wrong_address_has_no_socket(site):
    ana, zeca = site.players("Ana", "Zeca")
    for zeca.game_id in (ana.open_table(public=False)["id"], 10**30, "abc"):
        with pytest.raises(InvalidStatus, match="403"), zeca.socket():
            pass


def remove_the_guest(game_id):
    from games.lobby.services import seats
    from games.models import Game

    game = Game.objects.get(pk=game_id)
    seats.remove(game.host, game_id, game.players.last().name)


def test_a_heartbeat_heals_a_lost_push_and_finds_that_a_seat_is_gone(small_site):
    """With no Redis, a change made by another process is never pushed."""
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, public=False)
    with ana.socket() as mine, bia.socket() as hers:
        assert len(mine.view()["players"]) == len(hers.view()["players"]) == 2
        small_site.inside(remove_the_guest, ana.game_id)
        mine.send(type="heartbeat")
        assert len(mine.view()["players"]) == 1
        hers.send(type="heartbeat")
        with pytest.raises(ConnectionClosed, match="4403"):
            hers.next()


@pytest.mark.slow
def test_a_ban_closes_a_socket_on_another_process_at_once(big_site):
    ana, bia, mod = big_site.players("Ana", "Bia", "Mod")
    big_site.table([ana, bia], *HANDS)
    big_site.inside(rigging.make_moderator, mod.name)
    with ana.socket() as socket:
        socket.view()
        big_site.inside(rigging.ban, ana.name, by=mod.name)
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.next("nothing")


def test_logging_out_closes_that_logins_sockets_and_no_others(cast):
    ana, bia, _ = cast
    cookies, secret = {"sessionid": ana.cookie}, "x" * 32
    with ana.socket(headers={"Cookie": f"sessionid={ana.cookie}", "Origin": ana.url}) as page, ana.socket() as program:
        page.view()
        form = {"csrfmiddlewaretoken": secret}
        httpx.post(f"{bia.url}/accounts/logout/", data=form, cookies={**cookies, "csrftoken": secret}, trust_env=False)
        with pytest.raises(ConnectionClosed, match="4403"):
            page.next()
        program.send(type="heartbeat")
        assert program.next("heartbeat")


def test_a_reflex_reveal_reaches_only_its_player(site):
    ana, bia = players = site.players("Ana", "Bia")
    site.table(players, "red-9 red-1 red-2", "red-3 red-4", pace="days", reflex_slap=True)
    ana.play("red-9")
    ready = ana.post("reflex")["version"]
    with bia.socket() as hers, ana.socket() as mine:
        first = hers.view()["version"]
        mine.view(lambda view: view["legal"] == [{"do": "slap"}])
        ana.move("slap")
        assert first in (ready, ready + 1)
        assert hers.view()["version"] == ready + 2


def test_each_socket_is_refused_in_its_own_language(cast):
    _, bia, _ = cast
    for language, sentence in [("pt-BR", "Não é a sua vez."), ("en", "It is not your turn.")]:
        with bia.socket(headers={"Authorization": f"Bearer {bia.token}", "Accept-Language": language}) as socket:
            socket.send(type="move", move={"do": "draw"})
            assert socket.next("refused")["message"] == sentence


@pytest.mark.slow
def test_a_pages_heartbeats_open_no_new_connections_to_redis(big_site):
    ana, _ = players = big_site.players("Ana", "Bia")
    big_site.table(players, *HANDS, turn_seconds=600)
    with redis.from_url(big_site.environment["REDIS_URL"]) as server, ana.socket("page/") as socket:
        before = server.info()["total_connections_received"]
        for _ in range(100):
            socket.send(type="heartbeat")
            socket.next("heartbeat")
        assert server.info()["total_connections_received"] - before < 50


def test_a_player_removed_from_a_private_table_is_pushed_no_more_of_it(site):
    ana, bia = site.players("Ana", "Bia")
    ana.open_table(bia, public=False)
    with bia.socket() as hers:
        hers.view()
        ana.post("remove", name=bia.name)
        with pytest.raises(ConnectionClosed, match="4403"):
            hers.next()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "fields"),
    [("password", {"password1": "outra senha 9", "password2": "outra senha 9"}), ("change", {"is_active": False})],
)
def test_a_superusers_new_password_or_deactivation_closes_sockets_at_once(big_site, page, fields):
    ana, boss = big_site.players("Ana", "Boss")
    ana.open_table()
    with (
        ana.socket() as by_token,
        ana.socket(headers={"Cookie": f"sessionid={ana.cookie}", "Origin": ana.url}) as by_login,
    ):
        for socket in (by_token, by_login):
            socket.view()
        big_site.inside(rigging.admin_post, boss.name, page, ana.name, **fields)
        for socket in (by_token, by_login):
            with pytest.raises(ConnectionClosed, match="4403"):
                socket.next()


@pytest.mark.slow
def test_redis_carries_each_hand_only_to_its_own_seat(big_site):
    ana, bia = players = big_site.players("Ana", "Bia")
    big_site.table(players, "red-1 green-2 green-3", "yellow-3 yellow-4", cut_seconds=0, turn_seconds=600)
    with redis.from_url(big_site.environment["REDIS_URL"]) as server, server.pubsub() as listener:
        listener.psubscribe(f"*table.{ana.game_id}", f"*table.{ana.game_id}.*")
        assert [listener.get_message(timeout=20)["type"] for _ in range(2)] == ["psubscribe"] * 2
        version = ana.play("red-1")["version"]
        heard = (listener.get_message(timeout=20)["data"].decode() for _ in itertools.count())
        pushes = itertools.islice((push for push in heard if f'"version":{version},' in push), 3)
        hands = [("green-2" in push, "yellow-3" in push) for push in pushes]
    assert hands == [(True, False), (False, True), (False, False)]
    assert bia.view()["version"] == version


def test_one_socket_follows_its_user_into_a_seat_and_out_of_it(site):
    ana, bia = site.players("Ana", "Bia")
    bia.game_id = ana.open_table()["id"]
    with bia.socket() as hers:
        seats = [hers.view()["seat"]]
        for player, path in [(bia, "join"), (ana, "bots"), (bia, "leave"), (ana, "bots"), (bia, "join")]:
            player.post(path)
            seats.append(hers.view()["seat"])
    assert seats == [None, 1, 1, None, None, 3]


@pytest.mark.slow
def test_a_locked_game_holds_up_no_move_that_is_written_with_its_own(big_site):
    stuck, other = tables = [big_site.players("Ana", "Bia") for _ in range(2)]
    with ExitStack() as stack:
        sockets = []
        for players in tables:
            big_site.table(players, *HANDS, cut_seconds=0, turn_seconds=600)
            players[0].refused("draw")  # so that its process has kept the game
            sockets.append(stack.enter_context(players[0].socket()))
        with psycopg.connect(big_site.environment["DATABASE_URL"]) as holder:
            holder.execute("SELECT 1 FROM games_game WHERE id = %s FOR UPDATE", [stuck[0].game_id])
            for socket in sockets:
                socket.send(type="move", move={"do": "play", "card": "red-1"})
            assert sockets[1].next("ack", "refused")["type"] == "ack"
            assert [players[1].view()["top"] for players in (stuck, other)] == ["red-5", "red-1"]
        assert sockets[0].next("ack", "refused")["type"] == "ack"


def test_the_api_takes_a_body_that_comes_in_chunks(cast):
    ana, *_ = cast
    chunks, headers = iter([b'{"do": "play", ', b'"card": "red-1"}']), {"Authorization": f"Bearer {ana.token}"}
    answer = httpx.post(f"{ana.url}/api/v1/games/{ana.game_id}/moves", content=chunks, headers=headers, trust_env=False)
    assert answer.json()["top"] == "red-1"
