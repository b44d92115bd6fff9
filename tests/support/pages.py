"""The table's page, as a player uses it."""

import json
import re

from playwright.sync_api import expect

SMALL_PHONE = {"width": 320, "height": 568}
PHONE = {"width": 360, "height": 640}
PHONE_ON_ITS_SIDE = {"width": 844, "height": 390}
LARGE_PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1440, "height": 900}

# Whether a tap in the middle of an element would reach it.
REACHABLE = """node => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""

# Whether all of an element is on the screen, and none of its text is cut off by it or by a box around it.
WHOLE = """node => {
  const range = document.createRange();
  range.selectNodeContents(node);
  const text = range.getBoundingClientRect();
  const within = (box) =>
    Math.max(box.left - text.left, text.right - box.right, box.top - text.top, text.bottom - box.bottom) <= 2;
  for (let around = node; around; around = around.parentElement) {
    const { overflow, clipPath } = getComputedStyle(around);
    if (clipPath !== "none" || (overflow !== "visible" && !within(around.getBoundingClientRect()))) return false;
  }
  return text.width > 0 && text.left >= 0 && text.right <= innerWidth;
}"""
# The first thing that the page offers, most pressing first.
NEXT_STEP = """() =>
  ["#result", "#slap", "#choices button", "#uno.urgent", "#hand .cuttable", "#hand .playable", "#draw"]
    .find((step) => document.querySelector(step)?.offsetParent)"""
COUNT_NOTES = """
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (...when) { window.notes++; start.apply(this, when); };
"""

MAX_GAME_SECONDS = 120
A_SHORT_GAME = f"{13131:064x}"  # for two: some 20 moves, however it is played. A random deal can take hundreds.


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def hold_the_first_move(page):
    """Of a playback, until it is skipped, so that a slow machine cannot miss it."""
    page.add_init_script(
        "const set = setTimeout; setTimeout = (then, ms) => set(then, ms > 1250 && ms < 1400 ? 600_000 : ms)"
    )


class TablePage:
    def __init__(self, page):
        self.page = page

    def __getitem__(self, element_id):
        return self.page.locator(f"#{element_id}")

    def online(self):
        expect(self.page.locator("body")).to_have_attribute("data-line", "online")
        return self

    def card(self, face):
        return self.page.locator(f'#hand [data-card="{face}"]').first

    def seat(self, number):
        return self.page.locator(f'[data-seat="{number}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def expect_top(self, face):
        expect(self["discard"]).to_have_attribute("data-card", face)

    def expect_cards(self, *counts):
        for seat, count in enumerate(counts):
            expect(self.seat(seat).locator(".count")).to_have_text(str(count))

    def expect_logged(self, line):
        expect(self["log-lines"]).to_contain_text(line)

    def open_chat(self):
        self.page.locator('[data-opens="chat"]').click()

    def press(self, locator):
        """Not so soon after the last as to be taken for a second tap."""
        self.page.wait_for_timeout(550)
        locator.click()

    def decline(self, offer):
        self.press(self[offer].locator("[data-declines]"))

    def say(self, text):
        self["chat-text"].fill(text)
        self["chat-text"].press("Enter")

    def next_step(self):
        return self.page.evaluate(NEXT_STEP)


class BadLine:
    """Stands between the page and the real server, and loses what it is told to."""

    def __init__(self):
        self.loses_up = self.loses_down = False
        self.move_ids, self.lost = [], []

    def install(self, page):
        page.route_web_socket(re.compile("/ws/"), self._connect)

    def drop(self):
        self.page_end.close()

    def _connect(self, page_end):
        self.page_end = page_end
        server = page_end.connect_to_server()
        page_end.on_message(lambda frame: self._up(server, frame))
        server.on_message(lambda frame: self.lost.append(frame) if self.loses_down else page_end.send(frame))

    def _up(self, server, frame):
        if move := json.loads(frame).get("move"):
            self.move_ids.append(move["id"])
        if not self.loses_up:
            server.send(frame)
