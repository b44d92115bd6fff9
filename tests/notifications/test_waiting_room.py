"""Nobody waits unknowingly before the deal."""

import re

import pytest
from django.test import Client

from games.accounts.models import User
from games.tables import presence
from tests.support.rigging import be_present

pytestmark = pytest.mark.django_db

FULL, CANCELLED = "Your table is ready to start", "A table was cancelled"
MINUTE, DAY = 60, 86_400


def page_answers(player):
    presence.note_page_heard(User.named(player.name), player.game_id, at_a_full_table=True)


def lobby(player):
    return player.browser.get("/").text


def test_the_host_hears_that_the_table_is_full(clock, post_office, ana, bia, caio):
    ana.open_table(bia, seats=3, pace="days")
    clock.run(10 * MINUTE)
    assert post_office.subjects() == []
    assert "Ready to start" not in lobby(ana)
    caio.game_id = ana.game_id
    caio.post("join")
    clock.run(10 * MINUTE)
    assert post_office.subjects() == [("ana", FULL)]
    assert "Ready to start" in lobby(ana)
    assert f"/games/{ana.game_id}/" in post_office.messages[0].get_content()


@pytest.mark.parametrize("then", ["start", "leave", "bot"])
def test_but_not_once_that_is_no_news(clock, post_office, ana, bia, then):
    ana.open_table(bia, seats=2 + (then == "bot"), turn_seconds=DAY)
    {"start": lambda: ana.post("start"), "leave": lambda: bia.post("leave"), "bot": lambda: ana.post("bots")}[then]()
    clock.run(10 * MINUTE)
    assert post_office.subjects() == []


def test_guests_hear_of_a_cancelled_table(clock, post_office, ana, bia, caio):
    ana.open_table(bia, caio)
    ana.press("cancel")
    ana.press("cancel")
    clock.run(MINUTE)
    assert sorted(post_office.subjects()) == [("bia", CANCELLED), ("caio", CANCELLED)]
    caio.browser.get(f"/games/{caio.game_id}/")
    assert [lobby(player).count("was cancelled") for player in (ana, bia, caio)] == [0, 1, 0]


def test_all_hear_of_a_table_that_closes_unplayed(clock, post_office, ana, bia):
    ana.open_table(bia)
    clock.run(DAY + MINUTE)
    assert sorted(post_office.subjects()) == [("ana", CANCELLED), ("bia", CANCELLED)]


@pytest.mark.parametrize(("pace", "wait"), [("live", 30), ("days", DAY)])
def test_hosting_passes_on_once_the_hosts_page_has_gone(clock, post_office, ana, bia, caio, pace, wait):
    ana.open_table(bia, caio, seats=3, pace=pace)
    for _ in range(3):
        page_answers(ana)
        clock.run(wait - 1)
    assert bia.view()["host"] == 0
    clock.run(1)
    assert bia.view()["host"] == 1
    assert ana.refusal("start") == (403, "not_host")
    assert "Bia is now the host" in caio.browser.get(f"/games/{caio.game_id}/").text
    clock.run(10 * MINUTE)
    assert post_office.subjects()[-1] == ("bia", FULL)
    assert bia.post("start")["status"] == "playing"


def test_a_host_on_another_page_of_the_site_keeps_it(clock, ana, bia):
    ana.open_table(bia, seats=2)
    page_answers(ana)
    for _ in range(5):
        clock.run(20)
        be_present("Ana")
    assert ana.view()["host"] == 0


def test_so_does_a_program_and_the_host_of_a_table_that_is_not_full(clock, ana, bia):
    ana.open_table(bia, seats=2)
    clock.run(3600)
    assert ana.view()["host"] == 0
    ana.open_table(bia, seats=3)
    page_answers(ana)
    clock.run(3600)
    assert ana.view()["host"] == 0


def test_among_people_who_have_all_gone_it_passes_once_and_then_to_whoever_comes_back(clock, ana, bia, caio):
    ana.open_table(bia, caio, seats=3)
    for player in (caio, bia, ana):
        page_answers(player)
    clock.run(3600)
    assert ana.view()["host"] == 1
    assert len(ana.view()["notes"]) == 1
    page_answers(caio)
    assert ana.view()["host"] == 2


def test_the_unsubscribe_page_can_stop_all_mail(clock, post_office, ana, bia):
    ana.open_table(bia, seats=2)
    clock.run(10 * MINUTE)
    [link] = re.findall(r"List-Unsubscribe:\s+<(http\S+)>", post_office.raw[0].decode())
    assert 'name="all"' in Client().get(link).text
    for _ in range(2):
        assert "no more emails about games" in Client().post(link, {"all": ""}).text
    assert User.named("Ana").channels_off == ["email"]
