"""What a group's page leads with."""

import re

import pytest

from games.models import Game
from games.site.tasks import prune
from tests.support.forms import squeezed
from tests.support.groups import Circle, enter

pytestmark = pytest.mark.django_db


def yellow(page):
    return re.findall(r'class="[^"]*\bprimary\b[^>]*>\s*([^<]*?)\s*<', page.text)


def test_each_member_has_one_next_step(ana, bia, caio):
    group = Circle(ana, table={"pace": "days"})
    assert yellow(group.page()) == ["Send the link"]
    group.admit(bia, caio)
    assert yellow(group.page()) == ["Deal a round"]
    assert yellow(group.page(by=bia)) == ["Learn in one minute"]
    group.post("members", caio, **{"in": False})
    assert yellow(group.page(by=caio)) == ["Count me in"]
    group.deal()
    assert yellow(group.page()) == yellow(group.page(by=bia)) == ["Go to my game"]


def test_a_first_visit_by_the_link_is_offered_the_lesson_and_nothing_else(family):
    browser, page = enter(family.link, "Vó Lia")
    assert yellow(page) == ["Learn in one minute"]
    assert "/back/" not in page.text
    assert 'class="prompt' not in page.text
    assert f'name="next" value="{family.path}/"' in squeezed(page.text)
    lesson = browser.post("/games/lesson/", {"next": f"{family.path}/"})
    assert lesson.url.endswith(f"?next={family.path}/")


def test_who_is_awaited_comes_before_the_podium_and_nobody_has_a_row_of_zeros(family, ana, bia, zeca):
    assert "podium" not in family.page().text
    family.play_a_round(winner=bia)
    family.deal()
    family.admit(zeca)
    page = family.page(by=zeca)
    view = ana.get(f"/games/{ana.game_id}")
    text = squeezed(page.text)
    assert text.index(f"Waiting for {view['players'][view['turn']]['name']}") < text.index('class="podium"')
    assert [(step.place, step.name, step.figure) for step in page.context["ranked"]] == [
        (1, "Bia", "10 points"),
        (2, "Ana", "0 points"),
        (2, "Caio", "0 points"),
    ]


def test_the_groups_tab_lists_only_the_readers_own_with_their_size(family, ana, zeca):
    Circle(zeca, name="Vizinhos")
    text = squeezed(ana.browser.get("/groups/").text)
    assert "Os Silva" in text
    assert "3 members" in text
    assert "Vizinhos" not in text


def test_the_lesson_is_not_offered_again_once_it_has_been_pruned(family, bia, clock):
    bia.game_id = bia.post("/lesson")["id"]
    assert yellow(family.page(by=bia)) == ["Learn in one minute"]
    bia.move("resign")
    clock.skip(2 * 86_400)
    prune()
    assert not Game.objects.exists()
    assert "Learn in one minute" not in family.page(by=bia).text + bia.browser.get("/").text
