"""An account from a name alone."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from games.accounts.models import User
from games.models import Game, Result
from games.site.tasks import prune
from tests.support import rigging
from tests.support.forms import form_on
from tests.support.groups import Circle, enter, who
from tests.support.logins import PASSWORD, log_in
from tests.support.rigging import be_present

pytestmark = pytest.mark.django_db

DAY = 86_400
BOTS = "/games/against-bots/"


@pytest.fixture
def link(ana):
    return f"/join/{ana.open_table(seats=3, public=False)['invite']}/"


def test_a_name_takes_a_seat(ana, link):
    browser, page = enter(link, "  Tia   Maria ", time_zone="America/Recife")
    assert page.redirect_chain == [(f"/games/{ana.game_id}/", 302)]
    assert [seat["name"] for seat in ana.view()["players"]] == ["Ana", who(browser)] == ["Ana", "Tia Maria"]
    assert User.named("tia  maria").time_zone == "America/Recife"


def test_or_plays_against_bots(db):
    assert "Your hand" in enter(BOTS, "Zé")[1].text


def test_a_second_tap_makes_one_account_and_is_logged_in_too(link):
    browser, twin = Client(), Client()
    form = form_on(browser, link, name="Bia")
    twin.cookies.load({"csrftoken": browser.cookies["csrftoken"].value})
    assert browser.post(link, form).url == twin.post(link, form).url
    assert who(twin) == "Bia"
    assert User.objects.count() == 2


@pytest.mark.parametrize(
    ("typed", "free"), [("ana", "ana 3"), ("Ana 2", "Ana 3"), ("Capivara", "Capivara 2"), ("M" * 20, "M" * 18 + " 2")]
)
def test_a_taken_name_gets_a_free_one_that_takes_one_tap(person, link, typed, free):
    person("Ana 2"), person("M" * 20)
    browser, page = enter(link, typed)
    assert f"{free} is free." in page.text
    assert page.context["form"]["name"].value() == free
    browser.post(link, {"name": free})
    assert who(browser) == free


def test_a_table_that_has_filled_leaves_no_account(ana, link):
    ana.post("bots"), ana.post("bots")
    assert "Every seat at this table is taken." in enter(link, "Bia")[1].text
    assert User.named("Bia") is None


def test_its_games_are_unrated_until_it_has_a_password_and_it_keeps_them(ana, bia, clock):
    rigging.set_user("Bia", name_only=True, password="!")
    bia.browser.force_login(User.named("Bia"))
    ana.open_table(bia)
    assert "The game will be unrated" in ana.browser.get(f"/games/{ana.game_id}/").text
    assert ana.post("start")["rated"] is False
    bia.browser.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD, "keep_tokens": "on"})
    bia.move("resign")
    ana.post("rematch")
    bia.game_id = bia.post("rematch")["id"]
    bia.move("resign")
    clock.run(0)
    assert list(Result.objects.filter(user__username="Bia").order_by("game").values_list("rated", flat=True)) == [0, 1]
    assert who(log_in(Client(), "bia").client) == "Bia"


@pytest.mark.parametrize("public", [True, False])
def test_it_writes_only_at_private_tables(table, bia, public):
    table("red-1 red-2", "red-3 red-4", public=public)
    bia.post("chat", text="before")
    rigging.set_user("Bia", name_only=True)
    answers = [
        bia.request("POST", "chat", {"text": "oi"}),
        bia.request("POST", "/games", {"name": "Oi", "public": public}),
    ]
    assert [answer.json().get("error") for answer in answers] == ["name_only" if public else None] * 2
    assert ('id="chat-text"' in bia.browser.get(f"/games/{bia.game_id}/").text) != public


def test_one_that_never_played_is_pruned(ana, clock):
    group = Circle(ana)
    enter(group.link, "Idle")
    enter(BOTS, "Played")
    reader, _ = enter(group.link, "Reader")
    call_command("token", "robot", create=True, stdout=StringIO())
    clock.skip(29 * DAY)
    prune()
    assert User.objects.count() == 5
    be_present(who(reader))
    clock.skip(2 * DAY)
    prune()
    assert set(User.objects.values_list("username", flat=True)) == {"Ana", "Played", "Reader", "robot"}
    assert not User.named("robot").name_only


def test_it_closes_with_its_name_for_a_password(link):
    browser, _ = enter(link, "Bia")
    assert "That is not your name." in browser.post("/settings/close/", {"name": "Ana"}).text
    browser.post("/settings/close/", {"name": "bia"})
    assert User.named("Bia") is None


def test_a_setting_turns_the_kind_off(ana, link, settings):
    settings.NAME_ONLY_ACCOUNTS = False
    for path in (link, Circle(ana).link, BOTS):
        assert 'class="entry"' not in enter(path, "Bia")[1].text
    assert "Sign up and play" in Client().get(link).text
    assert User.objects.count() == 1


def test_with_sign_up_closed_only_links_admit(ana, link, settings):
    settings.OPEN_SIGNUP = False
    assert "This site is by invitation only." in Client().get("/").text
    assert [who(enter(path, name)[0]) for path, name in [(BOTS, "A"), (link, "B"), (Circle(ana).link, "C")]] == [
        "",
        "B",
        "C",
    ]
    assert Game.objects.count() == 1


def test_new_accounts_count_as_sign_ups(ana, settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "2/m/ip"}
    link = Circle(ana).link
    assert [enter(link, name)[1].status_code for name in "ABC"] == [200, 200, 429]


def test_a_name_is_enough_to_reach_new_table_and_new_group(client):
    page = client.post("/games/with-friends/", {"name": "Lia"}, follow=True).text
    assert "Hello, Lia!" in page
    assert "New group" in page
    assert not Game.objects.exists()


def test_someone_who_has_lost_their_login_is_pointed_to_their_login_link(client, ana, bia):
    invite = ana.open_table(bia, public=False)["invite"]
    ana.post("start")
    for path in (f"/join/{invite}/", f"/games/{ana.game_id}/"):
        assert "Open the way-back link that you saved" in client.get(path, follow=True).text
