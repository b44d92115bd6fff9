import itertools
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.groups import Circle
from tests.support.pages import TablePage
from tests.support.players import until_answered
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
        if "error" not in until_answered(player, "POST", "moves", move):
            self.acknowledged.append((player.game_id, move["id"]))

    def goes_on(self, seconds=30):
        so_far = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) >= so_far + 3, seconds)


class Rounds(threading.Thread):
    """A group plays round after round. Each request is sent until it is answered, as a page would send it."""

    def __init__(self, players):
        super().__init__(daemon=True)
        self.circle, self.dealt, self.stopping = Circle(*players, table={"seats": 2, "turn_seconds": 600}), 0, False

    def run(self):
        organiser = self.circle.organiser
        while not self.stopping:
            games = until_answered(organiser, "POST", f"{self.circle.path}/rounds", {"after": self.dealt})["games"]
            for game_id in games:
                seat = until_answered(organiser, "GET", f"/games/{game_id}")["players"][1]
                resigning = {"do": "resign", "id": "once"}
                until_answered(self.circle.people[seat["name"]], "POST", f"/games/{game_id}/moves", resigning)
            self.dealt += 1
            time.sleep(0.3)

    def check(self):
        self.join(60)
        group = self.circle.read()
        assert group["round"] == self.dealt > 0
        assert [line["games"] for line in group["standings"]] == [self.dealt] * 4
        assert sum(line["points"] for line in group["standings"]) == self.dealt * 20


def leave_a_plan(site):
    """Eva's plan wins a game of a series, and the worker then deals the next. Nobody is there for either."""
    eva, _ = players = site.players("Eva", "Fabi")
    cards = ("red-skip blue-skip green-skip green-1", "yellow-2 yellow-3")
    site.table(players, *cards, pace="days", cut_seconds=0, forced=False, series={"wins": 2})
    eva.post("plan", moves=[{"card": card} for card in cards[0].split()])
    return eva


def moves_stored(games):
    from games.models import LoggedMove

    return list(LoggedMove.objects.filter(game__in=games).order_by("pk").values_list("game", "client_id", "body__do"))


@pytest.fixture
def survives(chromium):
    """Runs the block's fault while games are in play, and then checks that nothing was harmed.

    One game is being played, and in another only the worker acts: four time-outs, two seconds apart, and a pause.
    Meanwhile a group deals its rounds, and a plan plays a game of a series.
    """

    @contextmanager
    def during_play(site):
        ana, bia, caio, duda = site.players("Ana", "Bia", "Caio", "Duda")
        traffic, rounds = Traffic([ana, bia]), Rounds(site.players("Gil", "Hugo", "Iara", "Juca"))
        caio.open_table(duda, turn_seconds=2)
        with chromium.new_context() as browser:
            browser.add_cookies([{"name": "sessionid", "value": caio.cookie, "url": caio.url}])
            table = TablePage(browser.new_page())
            caio.post("start")
            table.page.goto(f"{caio.url}/games/{caio.game_id}/")
            table.online().page.evaluate("window.neverReloaded = true")
            planner = leave_a_plan(site)
            traffic.start()
            rounds.start()
            try:
                traffic.goes_on()
                yield traffic, caio.game_id
                traffic.goes_on()
            finally:
                traffic.stopping.set()
                rounds.stopping = True
            traffic.join(30)
            wait_for(lambda: caio.request("GET", "").json().get("status") == "paused", 60)
            expect(table["table"]).to_have_attribute("data-version", str(caio.view()["version"]), timeout=30_000)
            assert table.page.evaluate("window.neverReloaded")

        assert [(game, sent) for game, sent, _ in site.inside(moves_stored, traffic.games)] == traffic.acknowledged
        assert [do for *_, do in site.inside(moves_stored, [caio.game_id])] == ["timeout"] * 4
        rounds.check()
        following = wait_for(lambda: planner.view()["series"]["next"], 60)
        assert [do for *_, do in site.inside(moves_stored, [planner.game_id])] == ["play"] * 4
        assert [view["id"] for view in planner.get("/games")["items"]] == [following, planner.game_id]
        site.audit()

    return during_play
