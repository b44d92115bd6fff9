"""From the front page into a game: the lesson, and Play now."""

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.axe import check
from tests.support.pages import COUNT_NOTES, REACHABLE, TablePage

pytestmark = pytest.mark.slow


def test_a_visitor_learns_every_rule_in_one_hand_that_waits(visit):
    table = TablePage(page := visit("/", reduced_motion="reduce"))
    page.get_by_label("Your name").fill("Aprendiz")
    table.button("Learn in one minute").click()

    def told(words):
        expect(table["tip"]).to_contain_text(words)
        expect(table["clock"]).to_be_empty()

    told("get ready")
    table.online().card("red-3").press("Enter")
    expect(table["toast"]).to_contain_text("Do as the hint says")
    check(page)
    table.card("red-9").click()
    told("Slap it!")
    table["slap"].click()
    for words, card in [("cut in", "red-3"), ("Stack", "blue-draw2"), ("silence", "blue-4"), ("swap hands", "blue-0")]:
        told(words)
        expect(page.locator("#hand :is(.playable, .cuttable)")).to_have_count(1)
        table.card(card).click()
    table.button("Swap with Tucano").click()
    told("Tap UNO! first")
    table["uno"].click()
    table.card("blue-6").click()
    told("your last card")
    table.card("green-2").click()
    expect(table["result-title"]).to_have_text("You know how to play!")
    check(page)
    page.goto("/history/")
    expect(page.locator("main")).to_contain_text("Your first game is waiting")


@pytest.fixture
def strangers(small_site):
    small_site.inside(rigging.close_waiting_tables)
    return small_site.players("Ana", "Bia")


def test_two_who_press_play_now_meet_and_are_offered_bots_after_fifteen_seconds(visit, strangers):
    ana = visit("/", strangers[0], before=lambda page: page.add_init_script(COUNT_NOTES))
    bia = visit("/", strangers[1])
    for page in (ana, bia):
        expect(page.locator("body")).to_have_attribute("data-site", "online")
    for page in (ana, bia):
        page.reload()  # each has now been heard, and so is offered to the other
    ana.clock.install()
    ana.get_by_role("button", name="Play now Live").click()
    TablePage(ana).online()
    ana.get_by_role("heading", name="Chat").click()  # a browser is silent until its first tap
    bia.get_by_role("button", name="Play now Live").click()
    expect(ana.locator("#seats")).to_contain_text(strangers[1].name)
    ana.wait_for_function("() => window.notes > 0")

    expect(ana.locator("#nobody-yet")).to_be_hidden()
    ana.clock.fast_forward(15_000)
    ana.get_by_role("button", name="Start with bots").click()
    for page in (ana, bia):
        expect(page.locator(".seat")).to_have_count(4)


def test_the_main_places_are_under_the_thumb_and_a_face_is_chosen_there(visit, strangers):
    page = visit("/settings/", strangers[0])
    for place in page.locator(".places a").all():
        assert place.bounding_box()["y"] > 560
        assert place.evaluate(REACHABLE)
    page.locator(".places").get_by_role("link", name="Me").click()
    page.locator("main").get_by_role("link", name="Settings").click()
    page.locator("main").get_by_role("link", name="Change my animal").click()
    page.get_by_label("River dolphin").check()
    page.get_by_label("Mint").check()
    check(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator('.places [data-tint="mint"] use[href$="#boto"]')).to_be_visible()
