import pytest
from playwright.sync_api import expect

from games.lobby.views.paging import PAGE_LENGTH
from tests.support import rigging
from tests.support.axe import check
from tests.support.pages import middle

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def test_an_open_lobby_shows_a_new_turns_time(deal, visit, small_site):
    ana, bia = deal(*HANDS, pace="days", turn_seconds=8 * 3600, cut_seconds=3)
    small_site.inside(rigging.set_user, bia.name, quiet_from=0, quiet_until=0)
    page = visit("/", bia)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    ana.play("red-1")
    expect(page.locator("#my-games .state")).to_contain_text("8 hours left")


def test_a_running_game_has_a_small_preview_and_its_table_opens_with_no_toast(deal, visit, sit):
    ana, _ = deal(*HANDS)
    assert 50 < visit("/", ana).locator("#my-games .table-preview").bounding_box()["width"] < 200
    assert sit(ana)["toast"].is_hidden()


def test_the_yellow_button_of_my_turn_opens_that_game(deal, visit):
    ana, _ = deal(*HANDS, pace="days")
    page = visit("/", ana)
    page.mouse.click(*middle(page.locator(".primary")))
    expect(page.locator("#hand [data-card]")).to_have_count(3)


def test_a_later_page_of_my_games_outlasts_a_redraw(visit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    for number in range(PAGE_LENGTH + 1):
        ana.open_table(name=f"Copa {number}", public=False)
    page = visit("/", ana)
    page.get_by_role("navigation", name="My games").get_by_role("link", name="Next page").click()
    expect(page.locator("#my-games a")).to_have_text(["Copa 0"])
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    bia.open_table(public=False)
    bia.post("invite", name=ana.name)
    expect(page.locator("#invitations")).to_contain_text(bia.name)
    expect(page.locator("#my-games a")).to_have_text(["Copa 0"])
    check(page)


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_the_front_pages_slap_moves_only_if_it_may_and_no_face_covers_a_card(visit, motion, moves):
    page = visit("/", reduced_motion=motion, viewport={"width": 320, "height": 568})
    assert page.evaluate("document.getAnimations().length > 0") is moves
    page.evaluate("document.getAnimations().forEach((each) => each.finish())")
    for face in page.locator(".scene .face").all():
        assert not any(overlap(face, card) for card in page.locator(".scene .card").all())
    expect(page.get_by_role("button", name="Play against bots")).to_be_in_viewport(ratio=1)
    check(page)


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in [("x", "width"), ("y", "height")])
