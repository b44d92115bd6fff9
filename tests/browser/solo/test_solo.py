import re

import pytest
from playwright.sync_api import expect

from tests.browser.history.test_replay import play_the_record
from tests.support import rigging, solo
from tests.support.axe import LOOKS, check
from tests.support.pages import REACHABLE, BadLine, TablePage
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


def play(page, card, way=None):
    page.wait_for_timeout(550)  # or it would be taken for a second tap
    page.locator(f".still:visible [data-card={card}]:enabled").first.click()
    if way:
        page.get_by_role("button", name=way).click()


@LOOKS
def test_a_visitor_goes_wrong_takes_a_hint_and_solves_the_puzzle(small_site, visit, look):
    small_site.inside(solo.set_puzzle)
    page = visit("/", **look)
    page.get_by_role("link", name="Today’s puzzle").click()
    expect(page.locator(".my-cards button")).to_have_count(4)
    assert page.locator(".my-cards button").last.evaluate(REACHABLE)
    check(page)
    play(page, "red-1", "Both, as a pair")
    expect(page.locator(".outcome .prompt")).to_contain_text("went out first")
    expect(page.locator("#again")).to_be_visible()
    check(page)
    page.locator("#again").click()
    page.wait_for_timeout(550)
    page.locator("#hint").click()
    expect(page.locator(".my-cards .hinted").first).to_have_attribute("data-card", "red-skip")
    check(page)
    play(page, "red-skip", "Just this one")
    expect(page.locator(".my-cards button")).to_have_count(3)
    play(page, "red-skip")
    expect(page.locator(".my-cards button")).to_have_count(2)
    play(page, "red-1", "Both, as a pair")
    expect(page.locator("#share-puzzle-link")).to_have_attribute("data-shares", re.compile("🟥🟩💡$"))
    check(page)
    page.get_by_role("link", name="Past puzzles").click()
    check(page)


def test_a_move_that_gets_no_answer_can_be_tapped_again(small_site, visit, errors):
    small_site.inside(solo.set_puzzle)
    page = visit("/puzzle/")
    page.context.set_offline(True)
    play(page, "red-skip", "Just this one")
    expect(page.locator("#no-answer")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Just this one").click()
    expect(page.locator(".my-cards button")).to_have_count(3)
    expect(page.locator("#no-answer")).to_be_hidden()
    errors[:] = [error for error in errors if "DISCONNECTED" not in error]


def test_from_the_lobby_up_a_rung_and_into_the_review(small_site, visit):
    [ana] = small_site.players("Ana")
    page = visit("/", ana)
    page.get_by_role("link", name="Your next rival: Capivara").click()
    check(page)
    page.locator("#challenge").click()
    TablePage(page).online()
    ana.game_id = int(page.url.split("/")[-2])
    hands = {ana.name: "red-1 red-1", "Capivara": "green-2 green-3 green-4"}
    small_site.inside(rigging.lay_out, ana.game_id, hands, ana.name, draw="green-6")
    ana.play("red-1", uno=True)
    wait_for(lambda: {"do": "play", "card": "red-1"} in ana.view()["legal"])
    ana.play("red-1")
    page.reload()
    expect(page.locator("#to-rivals")).to_have_class(re.compile("primary"))
    check(page)
    page.locator("#to-review").click()
    expect(page.locator("#verdict")).to_be_in_viewport()
    page.get_by_role("link", name="Try this choice again").click()
    play(page, "red-1", "Both, as a pair")
    expect(page.locator("#answer h2")).to_have_text("That is the best move!")
    check(page)
    page.goto("/rivals/")
    expect(page.locator("h1")).to_have_text("Sagui")
    check(page)


@LOOKS
def test_a_turning_point_leads_to_its_move_in_the_replay(small_site, visit, look):
    ana, *_ = players = small_site.players("Ana", "Bia", "Caio", "Duda")
    game_id = small_site.inside(play_the_record, [player.name for player in players])
    page = visit(f"/games/{game_id}/match/#review", ana, **look)
    check(page)
    page.locator(".chances a").first.click()
    expect(page.locator("#words")).to_have_text(page.locator("#turning-points a").first.text_content())
    expect(page.locator("#words")).to_be_in_viewport()
    wait_for(lambda: ana.get("/history")["items"])
    page.get_by_role("link", name="Back to the history").click()
    page.get_by_role("link", name="Me", exact=True).click()
    expect(page.locator("#trends")).to_be_visible()
    check(page)


@pytest.fixture
def alone(small_site):
    [ana] = small_site.players("Ana")
    small_site.table([ana], "red-1 red-2 red-3", "green-1 green-2 green-3", turn_seconds=600)
    return ana


def hurry(game_id):
    from games.tables.writing.locking import locked

    with locked(game_id) as table:
        table.game.change_settings(turn_seconds=5)
        table.set_clock(table.dealt.clock.start_turn(table.game.limits, table.now))


def show(page, *, visible):
    page.evaluate(
        """hidden => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        not visible,
    )


def test_a_lone_game_waits_while_the_phone_sleeps_or_the_page_is_closed(alone, sit, small_site):
    table = sit(alone)
    show(table.page, visible=False)
    expect(table["standstill"]).to_contain_text("The game waits for you")
    show(table.page, visible=True)
    expect(table["standstill"]).to_be_hidden()
    table.page.close()
    wait_for(lambda: alone.view()["paused_by"] == "absence")
    table = sit(alone)
    expect(table["standstill"]).to_be_hidden()
    small_site.inside(hurry, alone.game_id)
    table.expect_logged("ran out of time")  # which it does, with the page there


def test_a_lone_game_waits_for_a_phone_that_has_lost_its_signal(alone, sit, small_site):
    line = BadLine()
    table = sit(alone, before=line.install)
    table.page.wait_for_timeout(300)
    line.loses_up = line.loses_down = True
    small_site.inside(hurry, alone.game_id)
    wait_for(lambda: table.page.wait_for_timeout(100) or alone.view()["paused_by"] == "absence")
    assert (alone.view()["timeouts"], len(alone.view()["hand"])) == (0, 3)
    line.loses_up = line.loses_down = False
    wait_for(lambda: table.page.wait_for_timeout(100) or alone.view()["paused_by"] is None)
