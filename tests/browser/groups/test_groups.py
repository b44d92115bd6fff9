"""A family, on phones."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.axe import LOOKS, check
from tests.support.groups import Circle
from tests.support.pages import REACHABLE, WHOLE, TablePage

pytestmark = pytest.mark.slow


def join(visit, link, name, **options):
    """One screen, one field, one tap."""
    page = visit(link, **options)
    expect(page.locator("main input:visible")).to_have_count(1)
    page.get_by_label("Your name").fill(name)
    button = page.get_by_role("button", name="Join the group")
    assert button.evaluate(REACHABLE)
    button.click()
    expect(page.locator("#group")).to_contain_text("You are in.")
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    return page


def expect_standings(page, *lines):
    """Each is a name and its points."""
    expect(page.locator(":is(.podium, .runners-up) :is(b, .small)")).to_have_text(
        [cell for name, points in lines for cell in (name, re.compile(f"^{points} point"))]
    )


def login_link_of(page):
    page.goto("/settings/")
    return page.get_by_label("Your way-back link").input_value()


def test_a_group_is_made_three_join_by_name_and_two_rounds_give_the_standings(visit, small_site):
    [ana] = small_site.players("Ana")
    home = visit("/", ana)
    home.get_by_role("link", name="Groups", exact=True).click()
    home.get_by_role("link", name="New group").click()
    home.get_by_label("The group’s name").fill("Família Silva")
    home.get_by_label("All together").check()
    home.get_by_role("button", name="Make the group").click()
    link = home.locator("#invite").input_value()
    pages = {ana.name: home} | {name: join(visit, link, name) for name in ("Vó Lia", "Tio Zé", "Duda")}
    expect(home.locator("#who-is-in")).to_contain_text("4 are in")

    def play(winner, hands):
        home.get_by_role("button", name="Deal a round").click()
        for page in pages.values():  # each is taken there
            expect(page.locator("#hand [data-card]")).to_have_count(7)
        game_id = int(re.search(r"/games/(\d+)/", home.url)[1])
        small_site.inside(rigging.lay_out, game_id, hands | {winner: "red-1"}, first=winner)
        expect(pages[winner].locator("#hand [data-card]")).to_have_count(1)
        TablePage(pages[winner]).card("red-1").click()
        for page in pages.values():
            page.get_by_role("link", name="Standings").click()
            expect(page.locator("body")).to_have_attribute("data-site", "online")

    # The winner gets 10, and the others 2, 1 and 0 by their cards.
    play("Vó Lia", {"Duda": "blue-1", ana.name: "blue-2 blue-3", "Tio Zé": "blue-4 blue-5 blue-6"})
    expect_standings(home, ("Vó Lia", 10), ("Duda", 2), (ana.name, 1), ("Tio Zé", 0))
    # Two who are level are ahead of one player each.
    play("Duda", {"Vó Lia": "blue-1", "Tio Zé": "blue-2", ana.name: "blue-4 blue-5"})
    for page in pages.values():
        expect_standings(page, ("Duda", 12), ("Vó Lia", 11), (ana.name, 1), ("Tio Zé", 1))
    home.get_by_role("link", name="The whole standings").click()
    expect(home.locator("#league .record").first).to_have_text("2 games, 1 win")
    home.evaluate("navigator.share = async ({ text }) => { window.shared = text; }; 0")
    home.get_by_role("link", name="Share the standings").click()
    assert home.evaluate("shared").splitlines()[1:3] == ["🥇 Duda: 12 points", "🥈 Vó Lia: 11 points"]


def test_a_newcomer_reaches_a_first_card_with_a_name_and_two_taps(visit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    page = join(visit, Circle(ana, bia, table={"pace": "days"}).link, "Vó Neide")
    page.get_by_role("button", name="Learn in one minute").click()
    card = TablePage(page).online().page.locator("#hand .playable").first
    assert card.evaluate(REACHABLE)


def test_the_link_is_copied_with_or_without_a_clipboard(visit, small_site):
    group = Circle(*small_site.players("Ana"))
    page = visit(f"{group.path}/", group.organiser, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == small_site.url + group.link
    page.reload()
    page.evaluate("delete Navigator.prototype.clipboard; document.execCommand = () => false")
    page.get_by_role("button", name="Copy the link").click()
    expect(page.locator("#invite")).to_be_focused()
    expect(page.get_by_role("button", name="Copied")).to_have_count(0)


def test_a_long_name_keeps_a_banners_button_on_the_screen(visit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    Circle(ana, bia, name="W" * 60).post("remove", name=bia.name)
    page = visit("/", bia, viewport={"width": 320, "height": 568})
    assert page.locator(".banner button").evaluate(WHOLE)
    check(page)


def test_a_table_of_ten_fits_a_small_phone_in_large_print(visit, small_site):
    ana, *others = small_site.players("Maria_Aparecida", *"ABCDEFGHI")
    group = Circle(ana, *others, table={"pace": "days", "seats": 10})
    group.play_a_round()
    group.deal()
    ana.post("/me/preferences", large_print=True)
    page = visit("/groups/", ana, viewport={"width": 320, "height": 568}, locale="pt-BR")
    expect(page.locator("html")).to_have_attribute("data-size", "large")
    for path in ("", "games/", "members/", "seasons/1/"):
        page.goto(f"{group.path}/{path}")
        check(page)


def test_a_member_loses_their_login_and_comes_back(visit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    group = Circle(ana, bia, table={"pace": "days"})
    page = join(visit, group.link, "Tia Nena")
    group.deal()
    expect(page.locator("#hand [data-card]")).to_have_count(7)
    own_link = login_link_of(page)

    def forget_and_open(link):
        page.goto("about:blank")
        page.context.clear_cookies()
        page.goto(link)

    forget_and_open(own_link)
    page.get_by_role("button", name="Continue as Tia Nena").click()
    page.get_by_role("link", name="Me", exact=True).click()
    expect(page.locator("h1")).to_have_text("Tia Nena")

    # Then she loses that link too.
    forget_and_open(group.link)
    page.get_by_label("Your name").fill("Tia Nena")
    page.get_by_role("button", name="Join the group").click()
    page.get_by_role("button", name="Yes, let me back in").press("Enter")  # so quick a tap would count as a second
    code = page.locator("#code").inner_text()
    for member in (bia, ana):
        theirs = visit(f"{group.path}/", member)
        theirs.get_by_label("The six digits on their screen").fill(code)
        theirs.get_by_role("button", name="Let them in").click()
    page.get_by_role("button", name="Continue as Tia Nena").click()
    expect(page.locator("#group .notice")).to_contain_text("Tia Nena was let back in")
    assert login_link_of(page) != own_link


def test_removing_a_member_says_what_follows_and_asks_first(visit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    page = visit(f"{Circle(ana, bia).path}/members/", ana)
    row = page.locator(".members li", has_text=bia.name)
    row.locator("summary").first.click()
    row.get_by_text("Remove", exact=True).dblclick()
    row.get_by_text("Remove", exact=True).click()
    expect(row.get_by_text("The group gets a new link")).to_be_visible()
    check(page)
    row.get_by_role("button", name="Yes, remove them").click()
    expect(page.get_by_text("The old link no longer works. Pin the new one.")).to_be_visible()
    page.get_by_role("link", name="Members").first.click()
    expect(page.get_by_role("button", name="Let them back in")).to_be_visible()
    expect(row).to_have_count(0)


def test_a_set_time_is_shown_in_a_visitors_own_zone_and_changed_settings_reach_the_room(visit, small_site):
    [ana] = small_site.players("Ana")
    at = (datetime.now(UTC) + timedelta(days=2)).replace(hour=23, minute=0)
    view = ana.open_table(starts_at=at.isoformat(), public=False)
    page = visit(f"/join/{view['invite']}/", timezone_id="America/Manaus")
    expect(page.locator("time")).to_contain_text("19:00")
    page.get_by_label("Your name").fill("Primo Beto")
    page.get_by_role("button", name="Take a seat").click()
    expect(page.locator("time")).to_contain_text("19:00 (Manaus time)")
    TablePage(page).online()
    ana.post("settings", name="Domingão")
    expect(page.locator("h1")).to_have_text("Domingão")
    ana.post("settings", starts_at=(datetime.now(UTC) + timedelta(seconds=5)).isoformat())
    expect(page.locator("#hand [data-card]")).to_have_count(7)


def test_a_spectator_follows_the_rematch(deal, visit, small_site):
    ana, bia = deal("red-1", "red-3 red-4")
    [zeca] = small_site.players("Zeca")
    page = TablePage(visit(f"/games/{ana.game_id}/", zeca)).online().page
    ana.play("red-1")
    bia.post("rematch")
    page.get_by_role("link", name="Watch the rematch").click()
    expect(page.locator("#tally li")).to_have_text([f"{ana.name} 1", f"{bia.name} 0"])
    TablePage(page).online()
    ana.post("rematch")
    expect(page.locator("#hand")).to_contain_text("You are watching")


@LOOKS
def test_its_pages_are_accessible(visit, small_site, look):
    ana, bia = small_site.players("Ana", "Bia")
    group = Circle(ana, bia, table={"pace": "days"})
    group.play_a_round()
    group.post("seasons/end")
    group.play_a_round()
    group.deal()
    check(visit(group.link, **look))
    newcomer = join(visit, group.link, f"Nova {ana.name}", **look)
    for path in (f"{group.path}/", "/settings/", "/settings/name/", "/accounts/logout/", "/groups/new/", "/groups/"):
        newcomer.goto(path)
        check(newcomer)
    page = visit("/", ana, **look)
    for path in ("", "members/", "games/", "seasons/1/", "seasons/2/", "settings/", "time/", "report/"):
        page.goto(f"{group.path}/{path}")
        check(page)


def test_an_invitation_leaves_the_lobby_when_its_table_deals(visit, small_site):
    ana, bia, caio = small_site.players("Ana", "Bia", "Caio")
    ana.open_table(bia, public=False)
    ana.post("invite", name=caio.name)
    lobby = visit("/", caio)
    expect(lobby.locator("body")).to_have_attribute("data-site", "online")
    expect(lobby.locator("#invitations")).to_contain_text(ana.name)
    ana.post("start")
    expect(lobby.locator("#invitations")).to_have_count(0)
