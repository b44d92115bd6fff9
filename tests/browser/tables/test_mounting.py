"""One page takes another's place with no load: the waiting room's table, and a series' next game."""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.pages import DESKTOP, BadLine

pytestmark = pytest.mark.slow


COUNT_INTERVALS = """{
  window.intervals = new Set();
  const { setInterval: start, clearTimeout: stop } = window;
  window.setInterval = (...how) => { const id = start(...how); intervals.add(id); return id; };
  window.clearInterval = window.clearTimeout = (id) => { intervals.delete(id); stop(id); };
}"""


class Activity:
    """What a page has running."""

    def __init__(self):
        self.sockets, self.moves = [], []

    def install(self, page):
        self.page = page
        page.add_init_script(COUNT_INTERVALS)
        page.on("websocket", self._note)

    def _note(self, socket):
        self.sockets.append(socket)
        socket.on("framesent", lambda frame: self.moves.extend(filter(None, [json.loads(frame).get("move")])))

    def open_games(self):
        paths = [socket.url.split("/")[3:] for socket in self.sockets if not socket.is_closed()]
        return [int(path[2]) for path in paths if path[1] == "games"]

    def listeners_and_intervals(self):
        devtools = self.page.context.new_cdp_session(self.page)
        counts = Counter(intervals=self.page.evaluate("intervals.size"))
        for name in ("window", "document"):
            target = devtools.send("Runtime.evaluate", {"expression": name})["result"]["objectId"]
            listeners = devtools.send("DOMDebugger.getEventListeners", {"objectId": target})["listeners"]
            counts.update(f"{name} {listener['type']}" for listener in listeners)
        return counts


def test_nothing_of_the_last_table_acts_in_a_series_next_game(small_site, deal, sit):
    ana, bia = deal("red-1", "red-2 red-3", series={"wins": 2}, rules={"free_draw": True})
    activity = Activity()
    table = sit(bia, before=activity.install)
    table.page.evaluate("window.sameLoad = true")
    expect(table["hand"].get_by_role("button")).to_have_count(2)
    at_the_first_table = activity.listeners_and_intervals()

    ana.play("red-1")
    table.expect_logged("Game 2 of the series.")
    table.online()
    bia.game_id = bia.view()["series"]["next"]
    small_site.inside(rigging.lay_out, bia.game_id, {ana.name: "red-1 red-2", bia.name: "red-3"}, first=bia.name)
    expect(table["hand"].get_by_role("button")).to_have_count(1)
    table.page.keyboard.press("d")
    expect(table["hand"].get_by_role("button")).to_have_count(2)
    table.page.wait_for_timeout(1100)  # for the last table's slowest tick, and its socket's reconnection

    assert [move["do"] for move in activity.moves] == ["draw"]
    expect(table["toast"]).to_be_hidden()  # the last table would say that its game is over
    assert activity.open_games() == [bia.game_id]
    assert activity.listeners_and_intervals() == at_the_first_table
    assert table.page.evaluate("window.sameLoad")


def test_nothing_of_the_waiting_room_acts_at_the_table(small_site, sit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, turn_seconds=600)
    swapped, loaded = Activity(), Activity()
    table = sit(bia, before=swapped.install)
    ana.post("start")
    for page in (table, sit(bia, before=loaded.install)):
        expect(page["hand"].get_by_role("button")).to_have_count(7)
        page.online()
    assert swapped.open_games() == [bia.game_id]
    assert swapped.listeners_and_intervals() == loaded.listeners_and_intervals()


def test_a_series_next_game_keeps_the_open_chat_and_the_caret(deal, sit):
    ana, bia = deal("red-1", "red-2 red-3", series={"wins": 2})
    table = sit(bia)
    table.open_chat()
    table["chat-text"].fill("ate!")
    table.page.keyboard.press("ArrowLeft")
    ana.play("red-1")
    table.expect_logged("Game 2 of the series.")
    table.page.keyboard.type(" logo")
    expect(table["chat-text"]).to_be_visible()
    expect(table["chat-text"]).to_have_value("ate logo!")


def test_a_message_that_the_last_game_never_answered_goes_back_into_the_box(deal, sit):
    ana, bia = deal("red-1", "red-2 red-3", series={"wins": 2})
    line = BadLine()
    table = sit(bia, before=line.install, viewport=DESKTOP)
    ana.play("red-1")
    expect(table["result"]).to_be_visible()
    line.loses_up = True
    table.say("de novo")
    table.expect_logged("Game 2 of the series.")
    expect(table["chat-text"]).to_have_value("de novo")
    expect(table["chat-lines"]).to_be_empty()
