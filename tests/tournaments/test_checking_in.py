import re
from urllib.parse import urlsplit

import pytest
from django.test import Client

from games.groups.models import Group
from games.models import Game
from games.tournaments.models import Tournament
from tests.support.forms import form_on
from tests.support.groups import enter, who
from tests.support.tournaments import Cup

pytestmark = pytest.mark.django_db


def link_of(night):
    return urlsplit(night.page().context["join_url"]).path


def test_a_visitor_reaches_an_open_check_in_with_a_name_and_two_buttons(clock):
    browser = Client()
    page = browser.post("/game-night/", form_on(browser, "/", name="Tia Cida"), follow=True)
    assert who(browser) == "Tia Cida"
    form = form_on(browser, "/game-night/", kind="live")
    for _ in range(2):
        page = browser.post("/game-night/", form, follow=True)
    assert page.context["tournament"] == Tournament.objects.get()
    assert Group.objects.get().members.get().is_organiser
    assert page.context["board"].still_in[0].name == "Tia Cida"


def test_an_organiser_who_asks_again_gets_the_open_one(family, ana):
    asked = {"kind": "pairs", "group": family.id}
    assert ana.browser.post("/game-night/", asked).url == ana.browser.post("/game-night/", asked).url
    assert Tournament.objects.get().in_pairs


@pytest.mark.parametrize("by", ["its code", "the group's link"])
def test_a_name_is_all_it_takes(cup, by):
    night = cup(2)
    _, page = enter(link_of(night) if by == "its code" else night.circle.link, "Vó Lia")
    assert "You are in!" in page.text
    assert list(night.places()) == ["Ana", "P1", "Vó Lia"]


def test_its_code_is_not_the_groups_link_and_stops_with_the_check_in(cup, zeca):
    night = cup(4, table={"seats": 2})
    link = link_of(night)
    assert night.circle.invite not in link + Client().get(link).text
    night.start()
    assert enter(link, "Atrasado")[1].status_code == 200
    night.play_a_round()
    night.read()
    browser, page = enter(link, "Tarde")
    assert (page.status_code, who(browser)) == (404, "")
    assert zeca.browser.post(link).status_code == 404
    assert zeca.request("GET", night.circle.path).status_code == 404
    assert night.organiser.browser.get(link).url == f"{night.path}/"


def test_someone_who_was_removed_stays_out_and_the_code_changes(cup):
    night = cup(3)
    old = link_of(night)
    night.circle.post("remove", name="P1")
    assert Client().get(old).status_code == 404
    night.people["P1"].browser.post(link_of(night))
    assert list(night.places()) == ["Ana", "P2"]


def test_guesses_at_a_code_are_limited(cup, clock):
    night, browser = cup(2), Client()
    assert {browser.get(f"/night/{night.id}AAAAA{letter}/").status_code for letter in "ABCDEFGHJKLMNPQRSTUV"} == {404}
    assert browser.get(link_of(night)).status_code == 429
    clock.skip(61)
    assert browser.get(link_of(night)).status_code == 200


def test_what_is_refused(family, ana, bia, zeca):
    assert family.refusal("tournaments", bia) == (403, "not_organiser")
    assert family.refusal("tournaments", zeca) == (404, "not_found")
    for wrong in ({"advance": 0}, {"break_seconds": -1}, {"table": {"series": {"wins": 2}}}):
        assert family.refusal("tournaments", **wrong) == (422, "malformed")
    night = Cup(ana, circle=family)
    assert night.refusal("start") == (409, "too_few_players")
    assert night.refusal("pause") == (409, "tournament_not_started")
    assert night.refusal("start", bia) == (403, "not_organiser")
    for call in ("join", "leave", "start", "cancel"):
        assert night.refusal(call, zeca) == (404, "not_found")
    night.post("join", bia)
    night.start()
    assert night.refusal("settings", advance=1) == (409, "tournament_started")
    night.play_out()
    assert night.refusal("cancel") == night.refusal("start") == (409, "tournament_over")


def test_a_repeat_opens_one_and_a_group_has_ten_at_most(family):
    assert len({family.post("tournaments", id="once")["id"] for _ in range(2)}) == 1
    for _ in range(9):
        family.post("tournaments")
    assert family.refusal("tournaments") == (409, "too_many_tournaments")
    assert len(family.organiser.get(f"{family.path}/tournaments")) == 10


def test_the_organiser_changes_the_plan_on_its_page(cup, ana):
    night = cup(8, table={"turn_seconds": 45})
    page = ana.browser.post(f"{night.path}/plan/", {"name": "Copa", "seats": 4, "advance": 1}, follow=True)
    assert re.search(r"8 people: 2 tables, the winner goes on, about \d+ minutes", page.text)
    changed = night.read()
    assert (changed["name"], changed["consolation"], changed["table"]["turn_seconds"]) == ("Copa", False, 45)


@pytest.mark.breaks_a_game
def test_the_plan_goes_by_this_sites_own_games_once_there_are_ten(cup, table, ana, clock):
    for _ in range(10):
        table("red-1", "blue-1", public=False, turn_seconds=3600)
        clock.skip(20 * 60)
        ana.play("red-1")
    Game.objects.update(position=None)  # as if they had been dealt
    assert cup(2).read()["plan"] == "2 people: one table, and its winner is the champion, about 20 minutes."


def test_a_live_round_leaves_out_whoever_is_at_a_tournaments_table(family, ana, bia, zeca):
    Cup(ana, bia, circle=family).start()
    family.admit(zeca)
    assert list(map(sorted, family.deal())) == [["Caio", "Zeca"]]


def test_its_tables_are_the_groups_to_watch_and_have_no_host(family, ana, bia, caio, zeca):
    night = Cup(ana, bia, circle=family)
    [final] = night.start()
    view = caio.get(f"/games/{final['game']}")
    assert (view["tournament"], view["hand"]) == (night.id, [])
    assert zeca.request("GET", f"/games/{final['game']}").status_code == 404
    assert Game.objects.get().host is None


def test_a_moderator_sees_the_bracket_and_removes_a_name(ana, bia, mod):
    night = Cup(ana, bia, name="Palavrão")
    night.finish(night.start()[0], "Bia")
    night.read()
    assert "The trophy goes to Bia." in mod.browser.get(f"/admin/tournaments/tournament/{night.id}/change/").text
    mod.do("untitle", f"tournaments/tournament/{night.id}")
    assert night.read()["name"] == "Game night"
