import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from games.engine.rules import DECK_ORDER
from tests.support.pages import COUNT_NOTES, DESKTOP, PHONE, PHONE_ON_ITS_SIDE, REACHABLE

pytestmark = pytest.mark.slow


COUNT_FLIGHTS = """
  window.animations = 0;
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (...how) { window.animations++; return animate.apply(this, how); };
"""


def overlap(a, b):
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in [("x", "width"), ("y", "height")])


@pytest.mark.parametrize("viewport", [PHONE, PHONE_ON_ITS_SIDE, DESKTOP, {"width": 1280, "height": 720}], ids=str)
def test_ten_players_and_thirty_cards_fit_and_every_card_can_be_tapped(deal, sit, viewport):
    ana, *_ = deal(" ".join(list(DECK_ORDER)[:30]), *["blue-1 blue-2"] * 9)
    table = sit(ana, viewport=viewport, reduced_motion="reduce")
    size = table.page.evaluate(
        "({width: document.documentElement.scrollWidth, height: document.documentElement.scrollHeight})"
    )
    assert size == viewport
    boxes = [part.bounding_box() for part in table.page.locator(".seat, #piles, #state, #uno").all()]
    assert [pair for pair in combinations(boxes, 2) if overlap(*pair)] == []
    cards = table["hand"].get_by_role("button").all()
    assert [card.evaluate(REACHABLE) and card.bounding_box()["width"] >= 24 for card in cards] == [True] * 30


def test_the_title_and_a_sound_announce_my_turn_unless_muted(deal, sit):
    ana, bia = deal("red-1 red-2 red-3", "red-4 red-6 red-8")
    table = sit(ana, before=lambda page: page.add_init_script(COUNT_NOTES))
    for mine, hers, notes in [("red-1", "red-4", 4), ("red-2", "red-6", 4)]:  # one for each card, two for the turn
        table.card(mine).click()
        expect(table.page).not_to_have_title(re.compile("Your turn"))
        bia.play(hers)
        expect(table.page).to_have_title(re.compile("Your turn"))
        assert table.page.evaluate("notes") == notes
        table.button("Mute").click()


@pytest.mark.parametrize(("motion", "animations"), [("no-preference", 5), ("reduce", 0)])
def test_cards_travel_unless_motion_is_reduced(deal, sit, motion, animations):
    ana, bia = deal("wild-draw4 red-2 red-3", "red-4 red-6")
    table = sit(bia, reduced_motion=motion, before=lambda page: page.add_init_script(COUNT_FLIGHTS))
    expect(table.page.locator(".effect")).to_have_count(0)  # the deal
    table.page.evaluate("animations = 0")
    ana.play("wild-draw4", color="red")
    table.expect_cards(2, 6)
    assert table.page.evaluate("animations") == animations


def test_a_spectator_follows_the_game_and_sees_no_hand(deal, sit, small_site):
    ana, _ = deal("red-reverse red-2 red-3", "red-4 red-6")
    [zeca] = small_site.players("Zeca")
    zeca.game_id = ana.game_id
    table = sit(zeca)
    ana.play("red-reverse")
    table.expect_top("red-reverse")
    expect(table["direction"]).to_have_accessible_name("Anticlockwise")
    expect(table["hand"]).to_have_text("You are watching. Hands are hidden.")
    expect(table.page.locator("#uno, #chat-text")).to_have_count(0)


def test_resigning_ends_in_a_result_and_a_rematch_deals_again(deal, sit):
    ana, bia = deal("red-1 red-2", "red-4 red-6")
    mine, hers = sit(ana), sit(bia)
    hers.button("Menu").click()
    hers.page.get_by_text("Resign", exact=True).click()
    hers.button("Yes, resign").click()
    expect(mine["standings"].get_by_role("listitem")).to_have_text([f"{ana.name}winner1", f"{bia.name}resigned2"])
    hers.button("Rematch").click()
    mine.button("Join the rematch").click()
    for table in (mine, hers):
        expect(table["hand"].get_by_role("button")).to_have_count(7)


def test_the_first_load_is_under_200_kb_with_its_font_and_all_our_own(deal, sit, small_site):
    ana, *_ = deal(" ".join(list(DECK_ORDER)[:30]), *["blue-1 blue-2"] * 9, pace="days", slap_mode="ahead")
    requests = []
    table = sit(ana, locale="pt-BR", before=lambda page: page.on("requestfinished", lambda done: requests.append(done)))
    table.page.wait_for_load_state("networkidle")
    assert {request.url.startswith(small_site.url) for request in requests} == {True}
    weight = sum(request.sizes()["responseBodySize"] + request.sizes()["responseHeadersSize"] for request in requests)
    print(f"first load: {weight} bytes in {len(requests)} requests")
    assert any(request.url.endswith(".woff2") for request in requests)
    assert 50_000 < weight < 200_000


def test_the_browser_chooses_the_language_and_the_player_changes_it(deal, sit):
    ana, bia = deal("red-6 red-1 red-2", "red-6 green-2 green-3")
    table = sit(bia, locale="pt-BR")
    ana.play("red-6")
    table.expect_logged(f"{ana.name} jogou um 6 vermelho.")
    expect(table["prompt"]).to_have_text("Sua vez")
    table["uno"].click()
    table.card("green-2").click()
    expect(table["toast"]).to_have_text("Essa carta não combina com a cor nem com a carta da mesa.")
    table.button("Menu").click()
    table.button("English").click()
    table.expect_logged(f"{ana.name} played a red 6.")
    expect(table["prompt"]).to_have_text("Your turn")
