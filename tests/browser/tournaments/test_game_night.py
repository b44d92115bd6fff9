"""A family of fourteen in one room, each with a phone, and a TV."""

import re
from datetime import UTC, datetime
from functools import partial

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import axe, rigging
from tests.support import tv as sofa
from tests.support.pages import REACHABLE, TablePage

pytestmark = pytest.mark.slow

FAMILY = [
    *("Tia Cida", "Vó Nair", "Vô Beto", "Joãozinho", "Maria Eduarda", "Luana", "Rafa"),
    *("Tio Nando", "Bel", "Pedro Henrique", "Gabi", "Dinda", "Theo", "Nina"),
]
# Whoever holds the first wins at once. The rest come in this order, and the second and third are level on cards.
HANDS = [
    "red-1",
    "blue-1 blue-2",
    "blue-8 wild",
    "green-1 green-2 green-3",
    *["yellow-1 yellow-2 yellow-3 yellow-4"] * 2,
]


def at_their_tables(pages, names):
    """The names at each game, once every phone has gone there by itself."""
    tables = {}
    for name in names:
        expect(pages[name].locator("#hand [data-card]").first).to_be_visible(timeout=60_000)
        expect(pages[name].locator("#result")).to_be_hidden()
        tables.setdefault(int(re.search(r"/games/(\d+)/", pages[name].url)[1]), []).append(name)
    return tables


def test_fourteen_players_and_a_tv_go_from_the_front_page_to_the_podium(visit, small_site):
    calm = {"reduced_motion": "reduce"}
    organiser = visit("/", **calm)
    organiser.get_by_label("Your name").fill(FAMILY[0])
    organiser.get_by_role("button", name="Game night").click()
    axe.check(organiser)
    organiser.get_by_role("button", name="Open the check-in").click()
    expect(organiser.locator("#checked-in")).to_have_text(FAMILY[0])
    axe.check(organiser)
    address, on_the_phone = organiser.url, sofa.scan(organiser)
    slow_it = partial(small_site.inside, rigging.slow_a_tournament, int(address.split("/")[-2]))
    slow_it(break_seconds=100)

    tv = visit("/tv/", viewport=sofa.HD)
    sofa.check(tv, "pair")
    organiser.goto(sofa.scan(tv))
    axe.check(organiser)
    organiser.get_by_role("button", name="Pair the TV").click()
    expect(organiser).to_have_url(address)
    sofa.check(tv, "check-in")
    link = sofa.scan(tv)
    assert link == on_the_phone

    pages = {FAMILY[0]: organiser}
    for name in FAMILY[1:]:
        page = pages[name] = visit(link, **calm)
        if name == FAMILY[1]:
            axe.check(page)
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Check in").click()
        expect(page.get_by_text("You are in!")).to_be_visible()
    plan = re.compile(r"14 people: 3 tables, the best 2 go on, about \d+ minutes")
    expect(organiser.locator("#plan")).to_have_text(plan)
    expect(tv.locator("#plan")).to_have_text(plan)
    expect(tv.locator("#checked-in b")).to_have_text(FAMILY)
    sofa.check(tv, "check-in")
    axe.check(pages["Vó Nair"])
    axe.check(organiser)

    start = organiser.get_by_role("button", name="Start the tournament")
    assert start.evaluate(REACHABLE)
    start.click()
    tables = at_their_tables(pages, FAMILY)
    assert sorted(map(len, tables.values())) == [4, 5, 5]
    expect(tv.locator(".tiles .pile")).to_have_count(3)
    sofa.check(tv, "tables")
    assert sofa.scan(tv) == link  # for a latecomer

    def lay_out(game_id, names, first):
        small_site.inside(rigging.lay_out, game_id, dict(zip(names, [first, *HANDS[1:]], strict=False)), names[0])
        expect(pages[names[0]].locator("#hand [data-card]")).to_have_count(len(first.split()))
        return TablePage(pages[names[0]])

    # A slap takes the TV to its table, and gets a photo finish.
    game_id, names = list(tables.items())[-1]
    lay_out(game_id, names, "red-9 red-2 red-3").card("red-9").click()
    expect(tv.locator("#focus .slap")).to_be_visible()
    expect(tv.locator("#focus .color")).to_be_hidden()
    expect(tv.locator("#focus")).to_have_attribute("data-shows", str(game_id))
    sofa.check(tv, "tables")
    for name in names:
        pages[name].locator("#slap").click()
    expect(tv.locator("#photo-finish .name")).to_have_text(names)
    expect(tv.locator("#photo-finish .lost")).to_contain_text(names[-1])
    sofa.check(tv, "tables")

    for game_id, names in tables.items():
        lay_out(game_id, names, HANDS[0]).card("red-1").click()
        expect(pages[names[0]].locator("#result-title")).to_have_text("You won!")
        if game_id == next(iter(tables)):
            expect(tv.locator(".through")).to_contain_text(f"{names[0]} and {names[1]}")
            sofa.check(tv, "tables")
    expect(tv.locator("#break")).to_be_visible()
    sofa.check(tv, "bracket")
    expect(tv.locator(".goes-on .why")).to_have_text(["won", "2 cards, 3 points"] * 3)
    child = pages[names[2]]
    expect(child.locator(".heat.mine .out").first).to_contain_text(re.compile(rf"{names[2]}\s+2 cards, 58 points"))
    expect(child.locator("#tournament-heading")).to_contain_text("a table for fun")
    axe.check(child)
    slow_it(next_round_at=datetime.now(UTC))

    finalists = [name for names in tables.values() for name in names[:2]]
    for page in pages.values():
        expect(page.locator("h1")).to_contain_text(re.compile("Final|Just for fun"), timeout=60_000)
    [(final, _)] = at_their_tables(pages, finalists).items()
    for_fun = at_their_tables(pages, [name for name in FAMILY if name not in finalists])
    assert list(map(len, for_fun.values())) == [4, 4]
    expect(child.locator("h1")).to_contain_text("Just for fun")
    tv.reload()
    expect(tv.locator("#focus .seat")).to_have_count(6)
    expect(tv.locator(".aside")).to_be_hidden()
    sofa.check(tv, "tables")
    assert httpx.get(link, trust_env=False).status_code == 404

    lay_out(final, finalists, HANDS[0]).card("red-1").click()
    expect(tv.locator(".podium b")).to_have_text(finalists[:3])
    sofa.check(tv, "champion")
    champion = pages[finalists[0]]
    expect(champion.get_by_text("The trophy is yours!")).to_be_visible()
    assert f"🥇 {finalists[0]}" in champion.get_by_role("link", name="Share the result").get_attribute("data-shares")
    axe.check(champion)
    champion.locator(".way-up").click()
    expect(champion.locator("#trophies")).to_contain_text(finalists[0])
    axe.check(champion)
    champion.get_by_role("link", name="Me", exact=True).click()
    expect(champion.locator("#trophies")).to_contain_text("Game night")
    axe.check(champion)
