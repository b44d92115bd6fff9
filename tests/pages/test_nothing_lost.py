"""What a person typed, and where they were, outlives a refusal and a login."""

import pytest

from tests.pages.test_room import FORM
from unosite.accounts.models import User

pytestmark = pytest.mark.django_db


def test_a_refused_moderator_gets_the_form_back_as_it_was(table, mod):
    page = mod.do("remove", f"games/game/{table('red-1 red-2', 'red-3 red-4')}", reason="A long <reason>")
    assert "Choose a player" in page
    assert "A long &lt;reason&gt;</textarea>" in page
    page = mod.do("ban", f"accounts/user/{User.named('Ana').pk}", hours=0, reason="")
    assert '<option value="0" selected>' in page


def test_the_reason_is_shown_even_when_nothing_is_left_to_do(table, mod):
    page = f"games/game/{table('red-1 red-2', 'red-3 red-4')}"
    mod.do("end", page)
    assert "The reason that you had typed:</b> Too late" in mod.do("end", page, reason="Too late")


def test_a_report_or_a_table_that_comes_too_fast_keeps_its_form(ana):
    for _ in range(30):
        ana.open_table()
    page = ana.browser.post("/games/new/", {**FORM, "slap_seconds": 17}).text
    assert "Try again in 10 min." in page
    assert 'value="17"' in page
    pages = [ana.press("report", reason=f"Reason {number}").text for number in range(11)]
    assert "Try again in 60 min." in pages[-1]
    assert "Reason 10</textarea>" in pages[-1]


def test_the_headers_log_in_comes_back_to_the_invitation(client, ana):
    link = f"/join/{ana.open_table()['invite']}/"
    for page in (link, f"/accounts/signup/?next={link}"):
        assert f'<a href="/accounts/login/?next={link}">Log in</a>' in client.get(page).text
    assert '<a href="/accounts/login/">Log in</a>' in client.get("/accounts/signup/").text


def test_a_button_pressed_after_the_login_ended_comes_back_to_its_page(client):
    answer = client.post("/games/1/leave/", headers={"Referer": "http://testserver/games/1/"})
    assert answer.url == "/accounts/login/?next=http%3A//testserver/games/1/"


def test_all_of_a_tables_chat_can_be_read_page_by_page(settings, ana, bia, zeca):
    settings.RATE_LIMITS = False
    zeca.game_id = ana.open_table(bia, public=False)["id"]
    for number in range(70):
        view = (ana, bia)[number % 2].post("chat", text=str(number))
    lines, older = view["chat"], view["older_chat"]
    while older:
        page = bia.get(f"chat?before={older}")
        lines, older = page["items"] + lines, page["older_chat"]
    assert [line["text"] for line in lines] == [str(number) for number in range(70)]
    ana.request("PUT", "/me/blocked/Bia")
    assert {line["name"] for line in ana.get(f"chat?before={view['older_chat']}")["items"]} == {"Ana"}
    assert zeca.request("GET", "chat").status_code == 404


def test_a_refused_invitation_hands_the_name_back_once(ana):
    ana.open_table()
    assert 'value="Nobdy"' in ana.press("invite", name="Nobdy").text
    assert "Nobdy" not in ana.browser.get(f"/games/{ana.game_id}/").text
