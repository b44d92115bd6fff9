"""The front page, and what a visitor is told on the way in."""

import pytest
from bs4 import BeautifulSoup
from django.template import RequestContext

from games.lobby.templatetags import sent_game
from games.models import Game

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("onward", "query"),
    [
        ("/groups/3/?a=1&b=2", "?next=/groups/3/%3Fa%3D1%26b%3D2"),
        ("https://example.org/", ""),
        ("//example.org/", ""),
        ("/\\example.org/", ""),
        ("javascript:alert(1)", ""),
        ("", ""),
    ],
)
def test_the_lesson_leads_on_only_to_a_page_of_the_site(ana, onward, query):
    answer = ana.browser.post("/games/lesson/", {"next": onward})
    assert answer.url == f"/games/{Game.objects.get().pk}/{query}"


def test_a_visitors_lesson_leads_on_too(client):
    assert client.post("/games/lesson/?next=/rules/", {"name": "Lia"}).url.endswith("/?next=/rules/")


def test_a_name_leads_to_a_choice_of_a_table_a_group_or_a_game_night(client):
    assert client.get("/games/with-friends/").url == "/"
    page = BeautifulSoup(client.post("/games/with-friends/", {"name": "Lia"}, follow=True).text, "html.parser")
    assert [link["href"] for link in page.select(".starts a")] == ["/games/new/", "/groups/new/", "/game-night/"]


def told(client, path):
    """What the login page says of the game whose link a visitor opened."""
    prompt = BeautifulSoup(client.get(path, follow=True).text, "html.parser").select_one("#sent")
    return prompt and " ".join(prompt.text.split())


@pytest.mark.parametrize("page", ["", "match/?move=3"])
def test_a_visitor_is_told_which_public_game_they_were_sent_but_not_who_plays(client, ana, page):
    ana.open_table(name="<i>Copa</i>", pace="days")
    assert told(client, f"/games/{ana.game_id}/{page}") == (
        "You were sent a game: <i>Copa</i>. Over days · Waiting for players. It opens once you are in."
    )


@pytest.mark.parametrize("public", [False, True], ids=["private", "on a site by invitation"])
def test_a_game_that_a_stranger_may_not_see_reads_like_one_that_does_not_exist(client, ana, settings, public):
    real = ana.open_table(name="Copa", public=public)["id"]
    settings.OPEN_SIGNUP = not public
    prompts = []
    for number in (real, real + 1):
        page = BeautifulSoup(client.get(f"/games/{number}/", follow=True).text, "html.parser")
        prompts.append(str(page.select_one("#sent")).replace(f"table {number}.", "table N."))
    assert "You were sent the game at table N." in prompts[0]
    assert prompts[0] == prompts[1]


def test_an_invitation_names_its_table_and_players_on_the_way_to_an_account(client, ana):
    invite = ana.open_table(name="Copa", public=False)["invite"]
    assert "Copa. At the table: Ana." in told(client, f"/accounts/signup/?next=/join/{invite}/")


@pytest.mark.parametrize("onward", ["", "/history/", "/join/unknown/", "http://[", f"/games/{'9' * 30}/", "/nowhere"])
def test_no_game_is_named_where_none_was_sent(rf, onward):
    assert sent_game(RequestContext(rf.get("/accounts/login/", {"next": onward}))) is None
