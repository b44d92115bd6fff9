import itertools
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.pages import TablePage
from tests.support.services import wait_for


class Traffic(threading.Thread):
    """Two programs play game after game. Like the page, they send a move again under its id until it is answered."""

    def __init__(self, players):
        super().__init__(daemon=True)
        self.players, self.acknowledged, self.games = players, [], []
        self.stopping = threading.Event()
        self.deal()

    def deal(self):
        host, guest = self.players
        host.open_table(guest, turn_seconds=600, cut_seconds=0, slap_seconds=60)
        self.games.append(host.post("start")["id"])

    def run(self):
        for number, player in enumerate(itertools.cycle(self.players)):
            if self.stopping.wait(0.05):
                return
            with suppress(httpx.TransportError, AssertionError):  # the fault, on a call that is safe to give up
                view = player.view()
                if view["status"] != "playing":
                    self.deal()
                elif view["legal"]:
                    self.send(player, {**view["legal"][0], "id": str(number)})

    def send(self, player, move):
        while True:
            with suppress(httpx.TransportError):
                if (status := player.request("POST", "moves", move).status_code) < 500:
                    break
            time.sleep(0.1)
        if status == 200:
            self.acknowledged.append((player.game_id, move["id"]))

    def goes_on(self, seconds=30):
        so_far = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) >= so_far + 3, seconds)


def moves_stored(games):
    from games.models import Move

    return list(Move.objects.filter(game__in=games).order_by("pk").values_list("game", "client_id", "body__do"))


@pytest.fixture
def survives(chromium):
    """Runs the block's fault while games are in play, and then checks that nothing was harmed.

    One game is being played, and in another only the worker acts: four time-outs, two seconds apart, and a pause.
    """

    @contextmanager
    def during_play(site):
        ana, bia, caio, duda = site.players("Ana", "Bia", "Caio", "Duda")
        traffic = Traffic([ana, bia])
        caio.open_table(duda, turn_seconds=2)
        with chromium.new_context() as browser:
            browser.add_cookies([{"name": "sessionid", "value": caio.cookie, "url": caio.url}])
            table = TablePage(browser.new_page())
            caio.post("start")
            table.page.goto(f"{caio.url}/games/{caio.game_id}/")
            table.online().page.evaluate("window.neverReloaded = true")
            traffic.start()
            try:
                traffic.goes_on()
                yield traffic, caio.game_id
                traffic.goes_on()
            finally:
                traffic.stopping.set()
            traffic.join(30)
            wait_for(lambda: caio.request("GET", "").json().get("status") == "paused", 60)
            expect(table["table"]).to_have_attribute("data-version", str(caio.view()["version"]), timeout=30_000)
            assert table.page.evaluate("window.neverReloaded")

        assert [(game, sent) for game, sent, _ in site.inside(moves_stored, traffic.games)] == traffic.acknowledged
        assert [do for *_, do in site.inside(moves_stored, [caio.game_id])] == ["timeout"] * 4
        site.audit()

    return during_play
