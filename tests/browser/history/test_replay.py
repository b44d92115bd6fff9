import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.axe import LOOKS, check
from tests.support.pages import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, REACHABLE, TablePage
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


RECORDS = (Path(__file__).parents[2] / "engine/rules/examples/seeded.jsonl").read_text().splitlines()
RECORD = json.loads(RECORDS[5])  # a whole game of four, in 40 moves


def play_the_record(names):
    from games.engine.formats.records import Record
    from games.tables.writing.locking import locked
    from tests.support.rigging import rig

    record = Record.model_validate(RECORD)
    game_id = rig(names, ["red-1 red-2"] * len(names), rules=RECORD["rules"])
    with locked(game_id) as table:
        table.begin(record.seed, record.dealer)
        for move in record.moves:
            table.make(move.move(), own=True)
    return game_id


@pytest.fixture
def match(small_site):
    ana, *_ = players = small_site.players("Ana", "Bia", "Caio", "Duda")
    game_id = small_site.inside(play_the_record, [player.name for player in players])
    return ana, f"/games/{game_id}/match/"


def test_stepping_scrubbing_playing_and_linking(match, visit):
    ana, path = match
    table = TablePage(page := visit(path, ana))
    table.expect_cards(7, 7, 7, 7)
    expect(page.locator("#hands .card")).to_have_count(28)
    page.keyboard.press("ArrowRight")
    table.expect_top(RECORD["moves"][0]["card"])
    table.button("Watch").click()
    expect(table["scrub"]).to_have_value("3")
    table["scrub"].focus()
    page.keyboard.press("End")
    table.expect_cards(*RECORD["expect"]["hand_sizes"])
    expect(table["words"]).to_contain_text("won!")

    moment = table["moments"].get_by_role("link").last
    moment.click()
    page.wait_for_url(f"**?move={moment.get_attribute('data-move')}")
    words = table["words"].text_content()
    expect(moment).to_contain_text(words)
    expect(visit(page.url, ana).locator("#words")).to_have_text(words)


def test_every_move_of_a_slap_opens_its_one_step(match, visit):
    ana, path = match
    first = next(number for number, move in enumerate(RECORD["moves"], 1) if move["do"] == "slap")
    page = visit(f"{path}?move={first}", ana)
    expect(page.locator("#words")).to_contain_text("slap.")
    expect(page.locator("#timeline [aria-current=true]")).to_have_attribute("data-moves", re.compile(f"^{first} "))
    page.keyboard.press("ArrowLeft")
    page.wait_for_url(f"**?move={first - 1}")
    page.goto(f"{path}?move=999")
    expect(page.locator("#words")).to_contain_text("won!")


def test_a_search_is_kept_for_the_way_back_and_left_out_of_the_copied_link(match, visit, small_site):
    ana, path = match
    page = visit("/history/", ana, locale="en-GB", permissions=["clipboard-read", "clipboard-write"])
    wait_for(lambda: page.goto("/history/") and page.locator(".results").count())
    expect(page.locator(".results time")).to_have_text(re.compile(r"^\d+ [A-Z][a-z]+( \d{4})?$"))
    page.get_by_label("Opponent").fill("UD")
    page.keyboard.press("Enter")
    page.wait_for_url("**opponent=UD*")
    page.locator(".results a").click()
    expect(page.locator("#words")).to_have_text("The cards are dealt.")
    page.locator("#timeline a").nth(1).click()
    page.get_by_role("button", name="Copy the link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{small_site.url}{path}?move=1"
    page.get_by_role("link", name="As Bia").click()
    page.wait_for_url("**seat=1*")
    page.get_by_role("link", name="Back to the history").click()
    expect(page.get_by_label("Opponent")).to_have_value("UD")


@pytest.mark.parametrize("screen", [PHONE, PHONE_ON_ITS_SIDE, DESKTOP], ids=["phone", "on its side", "desktop"])
def test_all_of_it_fits_the_screen_and_the_buttons_stay_put(match, visit, screen):
    ana, path = match
    table = TablePage(page := visit(path, ana, viewport=screen, reduced_motion="reduce"))
    places = set()
    for _ in RECORD["moves"]:
        page.keyboard.press("ArrowRight")
        expect(table["words"]).not_to_be_empty()
        places.add(tuple(table["next"].bounding_box().values()))
    assert len(places) == 1
    assert page.evaluate("scrollY") == 0
    for part in (
        table["discard"],
        table["next"],
        table["way-back"],
        page.locator("#timeline [aria-current=true]"),
        *page.locator("#hands li").all(),
    ):
        assert part.evaluate(REACHABLE)


def test_stepping_back_shows_the_pile_as_it_was(match, visit):
    ana, path = match
    page = visit(f"{path}?move=2", ana)

    def pile():
        return page.locator("#discard use").evaluate_all("cards => cards.map((card) => card.href.baseVal)")

    expect(page.locator("#discard use")).to_have_count(2)
    before = pile()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    assert pile() == before


def test_one_seats_view_shows_only_that_hand_at_the_same_move(match, visit):
    ana, path = match
    page = visit(f"{path}?move=40", ana)
    page.get_by_role("link", name="As Bia").click()
    expect(page.locator("#hands li")).to_have_count(1)
    expect(page.locator("#hands .card")).to_have_count(RECORD["expect"]["hand_sizes"][1])
    expect(page.locator("#my-seat .seat")).to_have_attribute("data-seat", "1")
    chosen = page.locator("#viewpoint [aria-current]")
    expect(chosen).to_have_accessible_name(re.compile("As Bia"))
    page.go_back()
    expect(page.locator("#hands li")).to_have_count(4)
    expect(chosen).to_have_text("All hands open")


def test_the_exported_record_reproduces_the_game(match, visit, small_site):
    ana, path = match
    page = visit(path, ana)
    expect(page.get_by_text(RECORD["seed"])).to_be_hidden()
    page.get_by_text("Check the deal").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this game").click()
    replayed = json.loads(small_site.command("replay", download.value.path()).stdout)
    assert replayed == RECORD["expect"] | {"points": 116, "winners": [1]}
    expect(page.get_by_text(RECORD["seed"])).to_be_visible()


@LOOKS
def test_the_pages_of_the_past_are_accessible(match, visit, look):
    ana, path = match
    page = visit(f"{path}?move=12", ana, reduced_motion="reduce", **look)
    check(page)
    profile = page.locator("#finishers a").last.get_attribute("href")
    wait_for(lambda: page.goto(profile) and page.locator(".line-chart").count())
    for path in (profile, "/leaderboard/", "/history/?pace=live"):
        page.goto(path)
        check(page)
