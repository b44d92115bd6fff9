"""The table's page, as a player uses it."""

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}
PHONE_ON_ITS_SIDE = {"width": 844, "height": 390}
DESKTOP = {"width": 1440, "height": 900}

# Whether a tap in the middle of an element would reach it.
REACHABLE = """node => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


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

    def say(self, text):
        self["chat-text"].fill(text)
        self["chat-text"].press("Enter")

    def next_step(self):
        """The first thing that the page offers, most pressing first."""
        steps = ["#result", "#slap", "#choices button", "#uno.urgent", "#hand .cuttable", "#hand .playable", "#draw"]
        return self.page.evaluate("steps => steps.find(step => document.querySelector(step)?.offsetParent)", steps)
