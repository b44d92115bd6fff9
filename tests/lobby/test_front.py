"""The front page, and what a visitor is told on the way in."""

import pytest
from bs4 import BeautifulSoup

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


def test_a_name_leads_to_a_choice_between_a_table_and_a_group(client):
    assert client.get("/games/with-friends/").url == "/"
    page = BeautifulSoup(client.post("/games/with-friends/", {"name": "Lia"}, follow=True).text, "html.parser")
    assert [link["href"] for link in page.select(".starts a")] == ["/games/new/", "/groups/new/"]
