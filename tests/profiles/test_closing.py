"""Closing an account is complete, and is no way round the moderators."""

import re
from io import StringIO

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.test import Client

from games.accounts.models import User
from games.models import Game, Message, Report
from games.profiles.closing import close_account
from tests.support.logins import PASSWORD, link_in, sign_up, with_proof
from tests.support.rigging import give_password, set_user, verify_email

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2", "red-3 red-4", "red-6 red-8")


def close(name):
    close_account(User.named(name))


def test_its_open_reports_stay_and_can_be_handled(table, mod, ana):
    table(*HANDS)
    ana.post("report", reason="Rude", player="Bia")
    close("Ana")
    assert "Done: Warn." in mod.do("warn", f"games/report/{Report.objects.get().pk}")


def test_a_report_about_it_does_not_become_one_about_the_game(table, mod, ana):
    table(*HANDS)
    ana.post("report", reason="Rude", player="Bia")
    close("Bia")
    page = f"games/report/{Report.objects.get().pk}"
    for path in (f"{page}/change", "games/report"):
        assert "A closed account" in mod.browser.get(f"/admin/{path}/").text
    assert "Select a valid choice" in mod.do("end", page)
    mod.do("dismiss", page)
    assert "has been closed" in ana.browser.get("/").text


@pytest.mark.parametrize(
    ("name", "email", "hours", "muted"),
    [("ÁNA", "", 0, True), ("Nova", "ana@example.org", 0, True), ("Nova", "", 0, False), ("Ana", "", 24, False)],
)
def test_a_mute_passes_to_whoever_comes_back_while_it_lasts(clock, mod, ana, mailoutbox, name, email, hours, muted):
    verify_email("Ana")
    mod.do("mute", f"accounts/user/{User.named('Ana').pk}")
    assert "Your mute stays" in ana.browser.get("/settings/close/").text
    close("Ana")
    clock.skip(hours * 3600)
    sign_up(browser := Client(), username=name, email=email)
    if email:
        browser.post(link_in(mailoutbox[-1]))
    assert User.named(name).is_muted == muted
    assert ("closed while it was muted" in browser.get("/").text) == muted


def test_its_name_and_email_leave_the_admins_log(mod, ana):
    verify_email("Ana")
    set_user("Mod", is_superuser=True)
    user = User.named("Ana")
    email = {"user": user.pk, "email": "ana@example.org"}
    mod.browser.post(f"/admin/accounts/user/{user.pk}/change/", {"is_active": "on"})
    mod.browser.post(f"/admin/account/emailaddress/{user.emailaddress_set.get().pk}/change/", email)
    close("Ana")
    assert list(LogEntry.objects.values_list("object_repr", flat=True)) == ["Anon", "Anon"]


def test_its_running_tables_pass_to_someone_who_still_plays(table, ana, bia, caio):
    table(*HANDS, "green-1 green-2", public=False)
    bia.move("resign")
    ana.post("pause")
    close("Ana")
    assert caio.view()["host"] == 2
    assert caio.view()["status"] == "playing"
    assert caio.post("pause")["pause"]["name"] == "Caio"


def test_a_table_that_has_just_ended_hears_of_it(table, ana, bia):
    table("red-1", "red-2")
    version = ana.play("red-1")["version"]
    close("Ana")
    assert bia.view()["version"] == version + 1
    assert bia.view()["players"][0]["name"] == "Anon"


@pytest.mark.parametrize("name", ["name", "paused"])
def test_only_the_notes_that_are_about_it_are_touched(table, person, ana, monkeypatch, name):
    table(*HANDS, public=False)
    ana.post("pause")
    guest = person(name)
    guest.game_id = ana.open_table()["id"]
    ana.post("invite", name=name)
    guest.post("decline")
    opened, from_db = [], Game.from_db
    monkeypatch.setattr(Game, "from_db", lambda *row: opened.append(from_db(*row)) or opened[-1])
    close(name)
    assert {game.pk for game in opened} == {guest.game_id}
    assert [(note["name"], note["other"]) for note in ana.view()["notes"]] == [("Ana", "Anon"), ("Anon", "")]


@pytest.mark.parametrize("others", [0, 1])
def test_the_only_superuser_is_warned_first(ana, bia, others):
    set_user("Ana", is_superuser=True, is_staff=True)
    set_user("Bia", is_superuser=others, is_staff=True)
    ana.browser.cookies["sessionid"] = give_password("Ana", PASSWORD)
    page = ana.browser.post("/settings/close/", {"password": PASSWORD}, follow=True).text
    assert ("only superuser", "Your account is closed.")[others] in page
    ana.browser.post("/settings/close/", {"password": PASSWORD, "last_superuser": "on"})
    assert User.named("Ana") is None


def test_the_download_has_an_unconfirmed_address_warnings_and_ratings(table, clock, mod, ana):
    table("red-1", "red-2")
    ana.play("red-1")
    clock.run(0)
    with_proof(ana)
    ana.browser.post("/accounts/email/", {"email": "new@example.org", "action_add": ""})
    mod.do("warn", f"accounts/user/{User.named('Ana').pk}", reason="Be kind")
    User.named("Ana").banners.all().delete()  # as when she has read it
    data, rating = ana.browser.get("/settings/data.json").json(), ana.get("/leaderboard")[0]["rating"]
    assert data["emails"] == [{"email": "new@example.org", "verified": False}]
    assert [(entry["action"], entry["reason"]) for entry in data["sanctions"]] == [("warn", "Be kind")]
    assert data["ratings"][0]["rating"] == data["results"][0]["rating"] == rating


def test_a_reported_message_outlives_its_author_until_the_report_is_handled(ana, bia, mod):
    ana.open_table(bia)
    bia.post("chat", text="something rude")
    said = Message.objects.get()
    report = Report.objects.create(game=said.game, player=said.author, message=said, created_at=said.at)
    close_account(User.named("Bia"))
    assert "something rude" in mod.browser.get(f"/admin/games/report/{report.pk}/change/").text
    mod.do("dismiss", f"games/report/{report.pk}")
    assert "something rude" not in mod.browser.get(f"/admin/games/report/{report.pk}/change/").text


def test_closing_an_account_resigns_and_leaves_an_anonymous_seat(client, clock, mod, person, bia):
    joao = person("João")
    user = User.named("João")
    user.set_password(PASSWORD)
    user.save()
    joao.browser.force_login(user)
    running = joao.open_table(bia, public=False)["id"]
    joao.post("start")
    joao.post("chat", text="secret words")
    joao.press("pause")
    mod.do("warn", f"accounts/user/{user.pk}")
    waiting = joao.open_table(bia)["id"]

    assert "That is not your password." in joao.browser.post("/settings/close/", {"password": "no"}).text
    assert "Your account is closed." in joao.browser.post("/settings/close/", {"password": PASSWORD}, follow=True).text
    view = bia.get(f"/games/{running}")
    assert [seat["name"] for seat in view["players"]] == ["Anon", "Bia"]
    assert view["winner"] == 1
    assert view["chat"] == []
    assert bia.get(f"/games/{waiting}")["host"] == 0
    clock.run(0)
    assert [row.others for row in bia.browser.get("/history/").context["rows"]] == ["Anon"]
    call_command("audit")
    call_command("dumpdata", "games", "accounts", stdout=(everything := StringIO()))
    assert re.findall(r"Jo(?:ã|\\u00e3)o|secret words", everything.getvalue()) == []
