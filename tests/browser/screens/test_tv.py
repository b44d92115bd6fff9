import pytest
from playwright.sync_api import expect

from tests.support import axe, rigging
from tests.support import tv as sofa
from tests.support.groups import Circle
from tests.support.pages import COUNT_NOTES, REACHABLE, BadLine
from tests.support.tournaments import Cup

pytestmark = pytest.mark.slow

SLOW = {"turn_seconds": 600, "slap_seconds": 60, "cut_seconds": 0}
COUNT_WAKE_LOCKS = """
  window.locks = 0;
  navigator.wakeLock.request = async () => (window.locks++, new EventTarget());
"""


@pytest.fixture
def switch_on(visit):
    """Opens the TV's page, and has that player pair it."""

    def pair(player, *, options=None, **shows):
        tv = visit("/tv/", viewport=sofa.HD, **options or {})
        player.post("/tvs", code=sofa.code_on(tv), **shows)
        return tv

    return pair


def test_a_player_pairs_one_table_from_its_menu_and_stops_it(deal, sit, visit):
    ana, _ = deal("red-1 red-2 red-3", "blue-1 blue-2", public=False)
    tv, table = visit("/tv/", viewport=sofa.HD), sit(ana)
    table.page.locator('[data-opens="menu"]').click()
    table["pair-tv"].click()
    table.page.get_by_label("The code on the TV").fill(sofa.code_on(tv).lower())
    axe.check(table.page)
    table.button("Pair the TV").click()
    table.online().card("red-1").click()
    expect(tv.locator(".caption")).to_have_text(f"{ana.name} played a red 1.")
    sofa.check(tv, "tables")
    table.page.goto("/tv/pair/")
    axe.check(table.page)
    table.button("Stop the TV").click()
    sofa.check(tv, "pair")


def test_it_comes_back_by_itself_from_a_dropped_line_and_from_a_silent_one(deal, switch_on):
    ana, bia = deal("red-1 red-2 red-3", "red-6 red-8 blue-2")
    line = BadLine()
    tv = switch_on(ana, game=ana.game_id, options={"before": line.install})
    expect(tv.locator(".middle .pile")).to_have_attribute("data-card", "red-5")
    line.drop()
    ana.play("red-1")
    expect(tv.locator(".middle .pile")).to_have_attribute("data-card", "red-1")
    line.loses_down = True
    bia.play("red-6")
    expect(tv.locator("#offline")).to_be_visible()
    line.loses_down = False
    line.drop()  # a connection that it has just made has lost its first frames, as no real one can and go on
    expect(tv.locator(".middle .pile")).to_have_attribute("data-card", "red-6")
    expect(tv.locator("#offline")).to_be_hidden()
    bia.move("resign")
    expect(tv.locator(".headline")).to_have_text(f"{ana.name} won!")


def test_it_keeps_the_screen_awake_over_https_and_on_a_home_network(visit):
    secure = visit("/tv/", before=lambda page: page.add_init_script(COUNT_WAKE_LOCKS))
    expect(secure.locator("#code")).to_be_visible()
    assert secure.evaluate("locks") == 1
    plain = visit("/tv/", before=lambda page: page.add_init_script("delete Navigator.prototype.wakeLock"))
    expect(plain.locator("video")).to_have_js_property("paused", False)


def test_a_phone_is_just_a_large_hand_and_leaves_the_sound_to_the_tv(deal, sit, switch_on):
    ana, bia, caio = deal("red-0 red-9 red-2 blue-3 wild", "red-6 red-8", "red-4 green-1 green-2", public=False)
    table = sit(ana, before=lambda page: page.add_init_script(COUNT_NOTES), reduced_motion="reduce")
    usual = table.card("red-2").locator(".card").bounding_box()["width"]
    tv = switch_on(bia, game=ana.game_id)
    table.page.locator('[data-opens="menu"]').click()
    table["hand-only"].click()
    expect(table.seat(1)).to_be_hidden()
    assert table.card("red-2").locator(".card").bounding_box()["width"] > 1.3 * usual
    axe.check(table.page)
    notes = table.page.evaluate("notes")

    table.card("red-9").click()
    expect(table["slap"]).to_be_visible()
    axe.check(table.page)
    table["slap"].click()
    bia.move("slap")
    caio.move("slap")
    bia.play("red-6")
    catch = table.seat(1).locator(".catch")
    expect(catch).to_be_visible()
    assert catch.evaluate(REACHABLE)
    axe.check(table.page)
    catch.click()
    table.expect_logged("caught")
    caio.play("red-4")
    table.press(table.card("red-0"))
    expect(table.seat(2).locator(".swap")).to_be_visible()
    axe.check(table.page)
    table.press(table.seat(2).locator(".swap"))
    expect(tv.locator(".caption")).to_contain_text("swapped hands")
    assert table.page.evaluate("notes") == notes

    table.page.reload()
    expect(table["table"]).to_contain_class("hand-only")
    bia.request("DELETE", f"/tvs/{bia.get('/tvs')[0]['id']}")
    expect(table.seat(1)).to_be_visible(timeout=30_000)


@pytest.mark.parametrize(
    ("people", "table"),
    [
        (20, {"seats": 10}),
        (27, {"seats": 4, "rules": {"teams": 2}}),
        (40, {"seats": 3}),
        (10, {"seats": 5}),
        (12, {"seats": 6}),
    ],
    ids=["long tables", "pairs", "many tables", "fives", "sixes"],
)
def test_a_crowd_with_long_names_reads_in_portuguese(small_site, switch_on, visit, people, table):
    players = small_site.players(*(f"Maria Aparecida {number}x" for number in range(people)))
    night = Cup(*players, name="Campeonato da família Albuquerque", table=SLOW | table, break_seconds=600)
    tv = switch_on(night.organiser, group=night.circle.id, options={"locale": "pt-BR"})
    phone = visit(f"{night.path}/", players[1], locale="pt-BR")
    expect(tv.locator("#plan")).to_contain_text(f"{people} pessoas")
    sofa.check(tv, "check-in")
    axe.check(phone)
    tables = night.start()
    expect(tv.locator(".tiles [data-game]")).to_have_count(len(tables))
    expect(tv.locator("#focus .seat").first).to_be_visible()
    sofa.check(tv, "tables")
    night.post("pause")
    expect(tv.locator("#paused")).to_be_visible()
    sofa.check(tv, "bracket")
    phone.close()
    night.post("resume")
    small_site.inside(rigging.abandon, *(each["game"] for each in tables))
    expect(tv.locator("#break")).to_be_visible()
    sofa.check(tv, "bracket")
    small_site.inside(rigging.slow_a_tournament, night.id, break_seconds=0, consolation=False)
    night.post("pause")
    night.post("resume")
    while night.read()["status"] == "running":
        small_site.inside(rigging.abandon, *(each["game"] for each in night.tables()))
    sofa.check(tv, "champion")
    axe.check(visit(f"{night.path}/", players[1], locale="pt-BR"))


def test_between_occasions_it_shows_the_groups_round_and_its_standings(small_site, switch_on):
    group = Circle(*small_site.players("Ana", "Bia", "Caio", "Duda"), table=SLOW | {"seats": 2})
    tv = switch_on(group.organiser, group=group.id)
    sofa.check(tv, "standings")
    tables = group.deal()
    expect(tv.locator(".tiles .pile")).to_have_count(2)
    for _, loser in tables:
        group.people[loser].move("resign")
    expect(tv.locator(".podium")).to_contain_text(tables[0][0])
    sofa.check(tv, "standings")
