import re

import pytest

from games.accounts.models import User
from tests.support import rigging
from tests.support.forms import errors_on
from tests.support.results import listed

pytestmark = pytest.mark.django_db


@pytest.fixture
def games(table, clock, ana, bia):
    """On 4 March Ana beats Bia in private; on the 5th she loses to Bia and Caio over days."""
    first = table("red-1", "red-2 red-3", public=False)
    ana.play("red-1")
    clock.run(86_400)
    second = table("red-1 red-2", "red-3", "red-4 red-6", turn=1, pace="days")
    bia.play("red-3")
    table("red-1 red-2", "red-3 red-4")
    clock.run(0)
    return first, second


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", [1, 0]),
        ("opponent=CAIO", [1]),
        ("opponent=AÍ", [1]),
        ("opponent=i", [1, 0]),
        ("opponent=ana", []),
        ("opponent=%25", []),
        ("outcome=won", [0]),
        ("pace=days", [1]),
        ("since=2030-03-05", [1]),
        ("until=2030-03-04", [0]),
        ("opponent=Bia&outcome=lost&pace=live", []),
    ],
)
def test_history_is_newest_first_and_filtered(games, ana, query, found):
    assert listed(ana, query) == [games[index] for index in found]


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("rival=99999999999999999999", "Select a valid choice"),
        ("opponent=%00", "Null characters"),
        ("since=soon", "Enter a valid date"),
        ("until=9999-12-31", "less than or equal to"),
        ("pace=x", "x is not one of the available choices"),
    ],
)
def test_a_bad_filter_says_why(ana, query, why):
    assert why in errors_on(ana.browser.get(f"/history/?{query}"))


def test_private_games_are_listed_and_shown_only_to_their_players(games, bia, zeca):
    assert listed(bia, of="Ana") == [games[1], games[0]]
    assert listed(zeca, of="Ana") == [games[1]]
    assert f"/games/{games[0]}/" not in zeca.browser.get(f"/players/{User.named('Ana').pk}/").text
    assert zeca.browser.get(f"/games/{games[0]}/match/").status_code == 404


def test_pages_follow_on_and_keep_the_filter(table, clock, ana, settings):
    played = []
    for _ in range(22):
        played.append(table("red-1", "red-2"))
        ana.play("red-1")
    clock.run(0)
    first = ana.browser.get("/history/?outcome=won")
    query = f"outcome=won&before={first.context['older']}"
    assert query.replace("&", "&amp;") in first.text
    assert listed(ana) + listed(ana, query) == played[::-1]


def test_a_running_game_has_no_match_page(ana, bia):
    ana.open_table(bia)
    ana.post("start")
    assert ana.browser.get(f"/games/{ana.game_id}/match/").url == f"/games/{ana.game_id}/"


def test_the_leaderboard_opens_on_a_pace_that_has_ratings(table, clock, ana):
    table("red-1", "red-3 red-4", pace="days")
    ana.play("red-1")
    clock.run(0)
    assert [ana.browser.get(f"/leaderboard/{query}").context["pace"] for query in ("", "?pace=live")] == [
        "days",
        "live",
    ]


def test_part_of_a_name_finds_a_bot_and_a_name_with_accents(table, clock, ana, person):
    with_a_bot = table("red-1", "red-2", people=1)
    bot = ana.play("red-1")["players"][1]["name"]
    person("João Antônio")
    ana.game_id = with_joao = rigging.rig(["Ana", "João Antônio"], ["red-1", "red-2"])
    ana.play("red-1")
    clock.run(0)
    assert listed(ana, "opponent=AO+ANTO") == [with_joao]
    assert listed(ana, f"opponent={bot[1:]}") == [with_a_bot]


def test_an_empty_search_is_not_an_empty_history(games, ana, zeca):
    searched, empty = ana.browser.get("/history/?opponent=Ghost").text, zeca.browser.get("/history/?pace=live").text
    assert ["No game matches this search" in page for page in (searched, empty)] == [True, False]
    assert ["Your first game is waiting" in page for page in (searched, empty)] == [False, True]


def test_the_way_back_from_a_match_keeps_the_search(games, ana):
    link = re.search(r'href="(/games/\d+/match/[^"]+)"', ana.browser.get("/history/?opponent=ca&pace=days").text)[1]
    assert ana.browser.get(link).context["way_back"] == f"/history/?opponent=ca&pace=days#game-{games[1]}"


@pytest.mark.parametrize("page", ["", "//example.org/history/", "javascript:0", "/settings/close/", "/no/", "//["])
def test_the_way_back_leads_only_to_a_list(games, ana, page):
    assert ana.browser.get(f"/games/{games[0]}/match/", {"from": page}).context["way_back"] == "/history/"
