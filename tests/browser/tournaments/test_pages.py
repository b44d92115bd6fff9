import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import axe
from tests.support.groups import Circle
from tests.support.pages import BadLine, TablePage
from tests.support.tournaments import Cup

pytestmark = pytest.mark.slow

SLOW = {"turn_seconds": 600, "cut_seconds": 0}


def test_a_newcomer_in_the_lesson_is_still_taken_to_their_table(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    night = Cup(ana, bia, table=SLOW)
    page = visit(f"{night.path}/", bia)
    axe.check(page)
    page.get_by_role("button", name="Learn in one minute").click()
    TablePage(page).online()
    [final] = night.start()
    expect(page).to_have_url(re.compile(f"/games/{final['game']}/"))


def test_a_page_whose_line_comes_back_shows_what_it_has_missed(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    night, line = Cup(ana, bia, table=SLOW), BadLine()
    page = visit(f"{night.path}/", bia, before=line.install)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    line.loses_down = True
    night.post("cancel")
    line.drop()
    expect(page.get_by_text("The tournament was cancelled.")).to_be_visible()


def test_an_organiser_changes_the_plan_chooses_a_partner_and_pauses(small_site, visit):
    ana, bia, *_ = players = small_site.players("Ana", "Bia", "Caio", "Duda", "Edu")
    night = Cup(*players, table=SLOW)
    page = visit("/", ana)
    axe.check(page)
    page.locator("#open-tournaments a").click()
    page.get_by_role("link", name="Change the plan").click()
    expect(page.get_by_label("Seats at a table")).to_be_visible()
    page.get_by_label("In pairs").check()
    expect(page.get_by_label("Seats at a table")).to_be_hidden()
    expect(page.get_by_label("How many go on")).to_be_hidden()
    axe.check(page)
    page.get_by_role("button", name="Save").click()
    page.get_by_label("My partner").select_option(bia.name)
    page.get_by_role("button", name="Choose").click()
    expect(page.locator("#checked-in .pair")).to_have_text(f"{ana.name} and {bia.name}")
    axe.check(page)
    page.goto("about:blank")  # from which nobody is taken to a table
    night.start()
    page.goto(f"{night.path}/")
    page.get_by_role("button", name="Pause every table").click()
    expect(page.get_by_text("An organiser paused the tournament").first).to_be_visible()
    seated = night.people[night.tables()[0]["players"][-1]]
    table = visit(f"/games/{seated.game_id}/", seated)
    expect(table.get_by_text("An organiser paused the tournament").first).to_be_visible()
    axe.check(table)
    page.goto(f"{night.path}/")
    axe.check(page)
    page.get_by_role("button", name="Resume").click()
    expect(table.get_by_text("An organiser paused the tournament").first).to_be_hidden()


def test_a_season_is_given_its_shape_on_the_groups_pages(small_site, visit):
    ana, *_ = players = small_site.players("Ana", "Bia", "Caio")
    group = Circle(*players, table=SLOW)
    page = visit(f"{group.path}/settings/", ana)
    page.locator("details:has([name=season_rounds]) summary").click()
    page.get_by_label("Rounds in a season").fill("2")
    page.get_by_label("Who wins the season").select_option("2")
    axe.check(page)
    page.get_by_role("button", name="Save").click()
    page.goto(f"{group.path}/time/")
    page.locator("[name=starts_at]").fill(f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%d}T19:30")
    page.get_by_label("And every week at this time").check()
    axe.check(page)
    page.locator("main button.primary").click()
    assert group.read()["weekly"]["time"] == "19:30"
    for winner in players[1:]:
        page.goto("about:blank")  # from which nobody is taken to a table
        group.play_a_round(winner)
        ana.get(f"{group.path}/tournaments")
        page.goto(f"{group.path}/")
        axe.check(page)
    page.locator("#to-tournament").click()
    expect(page.locator("#checked-in li")).to_have_text([each.name for each in players[1:]])
    axe.check(page)
