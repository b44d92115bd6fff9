"""A page's one socket sends only what has changed, and that adds up to the view that a program is sent."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import rigging
from tests.support.services import wait_for

HANDS = ("red-1 red-2 wild", "red-3 red-4 wild")


def without_log_or_time(view):
    return view | {"log": [], "now": None}


def test_changes_add_up_to_the_whole_view_from_the_waiting_room_to_the_result(site):
    ana, bia, caio, zeca = site.players("Ana", "Bia", "Caio", "Zeca")
    rules = {"slap": False, "silence": False}
    ana.open_table(cut_seconds=0, turn_seconds=600, rules=rules)
    bia.game_id = caio.game_id = zeca.game_id = ana.game_id
    seated, dice = [ana, caio, bia], random.Random(0)

    def steps():
        yield bia.post("join")
        yield caio.post("join")
        yield ana.post("settings", series={"points": 10_000})  # which gives every seat a new key
        yield ana.post("remove", name=bia.name)
        yield ana.post("invite", name=bia.name)
        yield bia.post("join")
        yield ana.post("settings", series=None)
        yield (view := ana.post("start"))
        for _ in range(25):
            if view["winner"] is None:
                player = seated[view["turn"]]
                yield (view := player.post("moves", **dice.choice(player.view()["legal"])))
                yield player.post("chat", phrase="oops")
        for player in seated[1:] if view["winner"] is None else []:
            yield player.move("resign")

    with ana.socket("page/") as hosts, bia.socket("page/") as guests, zeca.socket("page/") as spectators:
        for version in (view["version"] for view in steps()):
            for player, socket in [(ana, hosts), (bia, guests), (zeca, spectators)]:
                shown = socket.view(lambda view, version=version: view["version"] >= version)
                assert without_log_or_time(shown) == without_log_or_time(player.view())
        assert shown["status"] == "finished"


def test_frames_are_numbered_so_that_a_page_can_tell_that_it_lost_one(site):
    ana, _ = players = site.players("Ana", "Bia")
    site.table(players, *HANDS, cut_seconds=0, turn_seconds=600)
    with ana.socket("page/") as socket:
        socket.view()
        ana.play("red-1")
        assert socket.next("changes")["n"] == 1
        socket.send(type="heartbeat")
        assert socket.next("heartbeat")["n"] == 2


def present_until(name):
    from games.accounts.models import User

    return User.named(name).present_until


def test_it_tells_of_the_users_other_games_and_its_heartbeat_makes_them_present(site):
    ana, bia = players = site.players("Ana", "Bia")
    other = site.table(players, *HANDS, cut_seconds=0, turn_seconds=600)
    this = site.table(players, *HANDS, cut_seconds=0, turn_seconds=600)
    with bia.socket("page/") as socket:
        assert socket.next("waiting")["games"] == []
        ana.play("red-1")
        assert socket.next()["type"] == "changes"
        ana.game_id = other
        ana.play("red-1")
        assert socket.next() == {"type": "waiting", "games": [other, this], "news": True}
        site.inside(rigging.set_user, bia.name, present_until=None)
        socket.send(type="heartbeat", visible=False)
        assert socket.next("connected")["seats"] == [1]
        assert site.inside(present_until, bia.name) is None
        socket.send(type="heartbeat", visible=True)
        assert wait_for(lambda: site.inside(present_until, bia.name))


@pytest.mark.parametrize(("language", "words"), [("pt-BR", "Boa sorte!"), ("en", "Good luck!")])
def test_whoever_moves_reads_set_phrases_in_their_own_language(small_site, language, words):
    ana, bia = players = small_site.players("Ana", "Bia")
    small_site.table(players, *HANDS, cut_seconds=0, turn_seconds=600)
    bia.post("chat", phrase="good_luck")
    with ana.socket(headers={"Authorization": f"Bearer {ana.token}", "Accept-Language": language}) as socket:
        socket.send(type="move", move={"do": "play", "card": "red-1"})
        assert socket.view(lambda view: view["top"] == "red-1")["chat"][0]["text"] == words


def test_a_page_that_reads_other_frames_is_sent_away_and_not_left_standing(small_site):
    ana, _ = players = small_site.players("Ana", "Bia")
    small_site.table(players, *HANDS)
    with ana.socket("page/?since=0&version=1") as socket, pytest.raises(ConnectionClosed, match="4403"):
        socket.next()


def test_a_heartbeat_is_answered_while_presence_waits_for_the_write_lock(small_site):
    ana, _ = players = small_site.players("Ana", "Bia")
    small_site.table(players, *HANDS, turn_seconds=600)
    with ana.socket("page/") as socket, closing(sqlite3.connect(small_site.folder / "data/uno.sqlite3", 20)) as holder:
        socket.next("waiting")
        holder.execute("BEGIN IMMEDIATE")
        for _ in range(2):
            socket.send(type="heartbeat", visible=True)
            assert json.loads(socket.connection.recv(timeout=10))["type"] == "heartbeat"
        holder.rollback()
        assert socket.next()["type"] == "connected"
