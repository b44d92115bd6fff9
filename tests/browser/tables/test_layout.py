import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import DESKTOP, LARGE_PHONE, PHONE, REACHABLE, WHOLE

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


@pytest.mark.parametrize("viewport", [PHONE, LARGE_PHONE], ids=str)
@pytest.mark.parametrize("seats", [4, 10])
def test_a_slaps_result_is_whole_in_portuguese(deal, sit, viewport, seats):
    ana, *others = deal("red-9 red-1 red-2", *["green-1 green-2"] * (seats - 1))
    table = sit(ana, locale="pt-BR", viewport=viewport)
    ana.play("red-9")
    for player in (*others, ana):
        player.move("slap")
    expect(table["ticker"]).to_contain_text("perdeu o Monte")
    parts = [table["ticker"], *table.page.locator(".flag:visible").all()]
    assert [part.evaluate(WHOLE) for part in parts] == [True] * (seats + 1)


@pytest.mark.parametrize("locale", ["en-GB", "pt-BR"])
def test_answer_or_draw_is_seen_by_whoever_owes(deal, sit, locale):
    ana, bia = deal("red-draw2 red-1 red-2", "blue-draw2 green-2")
    ana.play("red-draw2")
    table = sit(bia, locale=locale)
    expect(table["advice"]).to_have_text(re.compile("Answer .* or draw|Rebata .* ou compre"))
    expect(table["advice"]).to_be_visible(timeout=15_000)  # once the tip on stacking has gone
    assert table["advice"].evaluate(WHOLE)
    assert table["draw"].evaluate(REACHABLE)


def test_a_tablet_that_is_turned_with_the_chat_open_shows_the_result(deal, sit):
    ana, bia = deal(*HANDS)
    bia.move("resign")
    table = sit(ana, viewport={"width": 820, "height": 1180})
    table.open_chat()
    table.page.set_viewport_size({"width": 1180, "height": 820})
    expect(table["result"]).to_be_visible()


def test_a_heap_of_accents_draws_nothing_outside_its_own_line(deal, sit):
    ana, bia = deal(*HANDS)
    table = sit(ana, viewport=DESKTOP)
    bia.post("chat", text="first")
    line = table["chat-lines"].get_by_role("listitem").first
    before = line.screenshot()
    bia.post("chat", text=("a" + "\u0351\u0342" * 40) * 6)
    expect(table["chat-lines"].get_by_role("listitem")).to_have_count(2)
    assert line.screenshot() == before
