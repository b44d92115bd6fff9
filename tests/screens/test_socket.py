import json
import re
from contextlib import contextmanager

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support import rigging
from tests.support.groups import Circle


class Screen:
    def __init__(self, connection):
        self.connection, self.heard = connection, ""

    def until(self, pattern):
        while True:
            frame = self.connection.recv(timeout=20)
            self.heard += frame
            if found := re.search(pattern, json.loads(frame).get("html", frame)):
                return found

    def code(self):
        return self.until(r'id="code"[^>]*>([^<]+)')[1]


@contextmanager
def switched_on(url, origin=None):
    secret = httpx.get(f"{url}/tv/", trust_env=False).cookies["tv"]
    headers = {"Origin": origin or url, "Cookie": f"tv={secret}"}
    with connect(f"{url.replace('http', 'ws')}/ws/tv/", additional_headers=headers, proxy=None) as connection:
        yield Screen(connection)


@pytest.mark.parametrize("shows", ["group", "game"])
@pytest.mark.slow
def test_it_is_sent_the_play_and_never_a_hand_a_seed_a_link_or_the_chat(site, shows):
    ana, bia, caio, duda = players = site.players("Ana", "Bia", "Caio", "Duda")
    rules = {"teams": 2, "open_partners": True}
    group = Circle(*players, table={"seats": 4, "rules": rules, "turn_seconds": 600, "cut_seconds": 0})
    [names] = group.deal()
    hidden = ["yellow-8", "yellow-6", "green-8", "green-6"]
    hands = {name: f"red-{at} {card}" for at, (name, card) in enumerate(zip(names, hidden, strict=True), 1)}
    hands[names[1]] = "blue-2 yellow-6"
    site.inside(rigging.lay_out, ana.game_id, hands, names[0])
    first, second = (group.people[name] for name in names[:2])
    with switched_on(site.urls[-1]) as tv:
        ana.post("/tvs", code=tv.code(), **{shows: group.id if shows == "group" else ana.game_id})
        tv.until("red-5")
        bia.post("chat", text="a secret")
        first.play("red-1", uno=True)
        tv.until("red-1")
        second.move("draw")
        drawn = set(second.view()["hand"]) - set(hands[second.name].split())
        tv.until('"cards":3')
        for word in (*hidden, *drawn, "blue-2", "red-3", "red-4", "seed", "a secret", group.invite):
            assert word not in tv.heard
        group.post("members", name=caio.name, organiser=True)
        group.post("remove", caio, name=ana.name)
        tv.code()
        assert duda.get("/tvs") == []


def test_another_sites_page_cannot_open_it(small_site):
    with pytest.raises(InvalidStatus), switched_on(small_site.url, origin="http://elsewhere.example"):
        pass
