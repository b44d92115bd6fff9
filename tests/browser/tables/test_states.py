"""A walk through the table's states on a phone. In none may a prompt or a note cover anything, or move the cards."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from games.engine.rules import DECK_ORDER
from tests.support import layout, rigging
from tests.support.pages import LARGE_PHONE, PHONE, REACHABLE, SMALL_PHONE, BadLine

pytestmark = pytest.mark.slow

NAMES = [
    "Ana Beatriz Sousa",
    "Maria Aparecida",
    "Wanderleia Gomes",
    "João Guilherme",
    *(f"Bartolomeu {c}" for c in "ABCDEF"),
]
DAYS = {"pace": "days", "turn_seconds": 86_400, "forced": False}

SCREENS = {
    "ten on a small phone": (10, False, {"viewport": SMALL_PHONE, "locale": "pt-BR"}),
    "two on a large phone": (2, False, {"viewport": LARGE_PHONE}),
    "ten in large print": (10, True, {"viewport": PHONE, "locale": "pt-BR"}),
}


class Walk:
    """Ana's table, with as many rivals as the screen asks for."""

    def __init__(self, site, sit, seats, large, options):
        self.site, self._sit, self.options = site, sit, options
        self.players = site.players(*NAMES[:seats])
        self.ana, self.bia, self.last = self.players[0], self.players[1], self.players[-1]
        site.inside(rigging.set_user, self.ana.name, large_print=large)

    def deal(self, hers, theirs="red-3 red-4 green-1 green-2", **settings):
        hands = [hers, *[theirs] * (len(self.players) - 1)]
        self.site.table(self.players, *hands, **{"turn_seconds": 600, "slap_seconds": 60, "cut_seconds": 0, **settings})

    def sit(self, **options):
        self.table = self._sit(self.ana, reduced_motion="reduce", **self.options, **options)
        self.places = {}
        return self.table

    def sees(self, *ids):
        """And with as many cards in her hand as before, all that a thumb aims at is where it was."""
        for element_id in ids:
            expect(self.table[element_id]).to_be_visible()
        layout.check(self.table, ids)
        if "result" not in ids and "planner" not in ids:
            now = layout.places(self.table)
            assert self.places.setdefault(self.table["hand"].locator("button").count(), now) == now, ids


@pytest.fixture(params=SCREENS)
def walk(request, small_site, sit):
    return Walk(small_site, sit, *SCREENS[request.param])


def test_a_live_game(walk):
    walk.deal("red-0 red-0 red-1 red-1 red-9 wild green-7", public=False)
    line = BadLine()
    table = walk.sit(before=line.install)
    walk.sees("tip", "ticker", "clock")
    table.card("green-7").click()
    walk.sees("toast")
    for card in ("wild", "red-1", "red-0"):
        table.press(table.card(card))
        walk.sees("chooser")
        table.press(table["chooser-close"])
    table["react"].click()
    walk.sees("reactions")
    for player in walk.players:
        player.post("chat", phrase="payback")
    expect(table.page.locator(".bubble")).not_to_have_count(0)
    walk.sees("reactions")

    walk.ana.play("red-9")
    walk.sees("slap")
    for player in reversed(walk.players):
        player.move("slap")
    expect(table.page.locator(".flag.bad")).to_be_visible()
    walk.sees("ticker")

    line.loses_down = True
    line.drop()
    walk.sees("offline")
    walk.bia.play("red-3")
    line.loses_down = False
    line.drop()
    walk.sees("missed", "ticker")
    table["missed-close"].click()

    walk.ana.post("pause")
    walk.sees("standstill", "ticker")
    walk.ana.post("resume")
    for sheet in ("log", "chat", "menu"):
        table.page.locator(f"[data-opens={sheet}]").dispatch_event("click")
        walk.sees(sheet)
    for player in walk.players[1:]:
        player.move("resign")
    walk.sees("result")


def test_a_game_over_days(walk):
    walk.deal("red-1 red-2 green-3 green-6 blue-4 yellow-8 wild", slap_mode="ahead", public=False, **DAYS)
    table = walk.sit()
    walk.sees("advice", "clock")
    table.card("red-1").click()
    walk.sees("plan-offer", "ticker")
    table.press(table["plan-on"])
    walk.sees("toast")
    walk.sees("try", "ticker")
    table.press(table["try"].locator("[data-tries]"))
    walk.sees("trying", "slap")
    table.press(table["slap"])
    walk.sees("toast")
    walk.sees("plan-open", "tell")
    table.page.reload()
    walk.sees("notice-offer")
    table.press(table["notice-offer"].locator("[data-opens]"))
    walk.sees("notices")
    table.page.keyboard.press("Escape")
    walk.sees("plan-open", "tell")
    table.press(table["plan-open"])
    walk.sees("planner")
    table.page.keyboard.press("Escape")

    walk.ana.post("pause")
    walk.sees("resume", "standstill", "ticker")
    walk.site.inside(rigging.warn, walk.ana.name)
    table.page.reload()
    walk.sees("banners", "standstill")


def test_coming_back_to_a_debt_and_to_someone_on_vacation(walk):
    walk.site.inside(rigging.set_user, walk.bia.name, vacation_until=datetime.now(UTC) + timedelta(days=3))
    walk.deal(
        "green-draw2 red-1 red-2", "red-draw2 green-1 green-2", turn=len(walk.players) - 1, slap_mode="ahead", **DAYS
    )
    walk.last.play("red-draw2")
    table = walk.sit()
    walk.sees("missed", "draw", "ticker")
    table["missed-close"].click()
    walk.sees("draw")
    table.press(table.card("green-draw2"))
    walk.sees("standstill", "ticker")
    table.decline("plan-offer")
    walk.sees("try", "standstill", "ticker")
    walk.site.inside(rigging.send_away, walk.ana.game_id, 0)
    table.page.reload()
    walk.sees("away", "standstill")


def test_a_series_with_a_bluff_and_a_reflex_slap(walk):
    settings = {"rules": {"challenge": True, "free_draw": True}, "series": {"points": 500}, "reflex_slap": True}
    walk.deal("red-9 red-2", "wild-draw4 red-1 green-2", turn=len(walk.players) - 1, **settings, **DAYS)
    table = walk.sit()
    walk.last.play("wild-draw4", color="red")
    walk.sees("advice", "draw", "challenge")
    table["challenge"].click()
    expect(table.card("red-9")).to_contain_class("playable")
    table.press(table.card("red-9"))
    walk.sees("reflex")
    for player in walk.players[1:]:
        player.move("resign")
    walk.sees("result", "series-line")


def test_a_large_hand_with_head_starts_and_a_long_warning(walk):
    walk.deal(" ".join(list(DECK_ORDER)[:20]), "blue-1 blue-2", name="Os primos e primas da Vó Lia")
    for player in walk.players:
        walk.site.inside(rigging.give_head_start, player.name, 500)
    walk.site.inside(rigging.warn, walk.ana.name, "Please be kind to the other players. " * 8)
    table = walk.sit()
    walk.sees("banners")
    assert table["banners"].get_by_role("button").evaluate(REACHABLE)


def test_the_lesson(walk):
    walk.ana.game_id = walk.ana.post("/lesson")["id"]
    table = walk.sit()
    walk.sees("tip")
    table.card("red-3").press("Enter")
    walk.sees("toast", "tip")
    table.card("red-9").click()
    walk.sees("slap", "tip")
    table["slap"].click()
    for card in ("red-3", "blue-draw2", "blue-4", "blue-0"):
        expect(table.card(card).and_(table.page.locator(".playable, .cuttable"))).to_be_visible()
        walk.sees("tip")
        table.card(card).click()
    walk.sees("chooser")
    table.press(table.page.locator(".swap"))
    expect(table["table"]).to_have_attribute("data-lesson", "uno")
    walk.sees("tip")
    table["uno"].click()
    table.card("blue-6").click()
    expect(table["table"]).to_have_attribute("data-lesson", "win")
    table.card("green-2").click()
    walk.sees("result")
