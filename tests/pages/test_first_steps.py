"""Places where a newcomer could be left guessing."""

import pytest

from games.reads.story import story_since
from tests.pages.test_accounts import sign_up
from tests.support import rigging

pytestmark = pytest.mark.django_db


def test_a_name_may_have_spaces_and_a_taken_one_gets_a_suggestion(client):
    assert "Hello, Ana Maria!" in sign_up(client, username=" Ana \u00a0Maria").text
    client.logout()
    assert "ana maria 2 is free." in sign_up(client, username="ana  maria").text


def test_account_emails_name_the_player_and_keep_the_link_on_its_own_line(client, mailoutbox):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "pt-BR"
    sign_up(client, email="joao@example.org")
    client.post("/accounts/password/reset/", {"email": "joao@example.org"})
    assert len(mailoutbox) == 2
    for message in mailoutbox:
        words, link, _ = message.body.split("\n\n")
        assert "João" in words
        assert link.startswith("http://testserver/accounts/")
        assert link[-1] == "/"


def test_the_email_page_says_where_things_stand_and_leads_back(ana, bia):
    assert "Your email" in ana.browser.get("/accounts/email/").text
    pending = ana.browser.post("/accounts/email/", {"email": "a@example.org", "action_add": ""}, follow=True).text
    assert "Send it again" in pending
    assert "Confirmed" not in pending
    assert "← Settings" in pending
    rigging.verify_email("Bia")
    assert "Confirmed" in bia.browser.get("/accounts/email/").text


def test_a_player_who_opens_the_admin_can_change_accounts(ana):
    page = ana.browser.get("/admin/", follow=True)
    assert page.status_code == 403
    assert "You are logged in as Ana." in page.text
    after = ana.browser.post("/accounts/logout/", {"next": page.wsgi_request.get_full_path()}, follow=True)
    assert after.wsgi_request.path == "/accounts/login/"


def test_a_report_that_is_sent_does_not_ask_for_another(table, bia):
    table("red-1 red-2", "red-3 red-4")
    assert '<form method="post" hidden>' in bia.press("report", reason="Slow").text


def test_the_leaderboard_opens_on_a_pace_that_has_ratings(table, clock, ana):
    table("red-1", "red-3 red-4", pace="days")
    ana.play("red-1")
    clock.run(0)
    assert [ana.browser.get(f"/leaderboard/{query}").context["pace"] for query in ("", "?pace=live")] == [
        "days",
        "live",
    ]


def test_a_resigned_hand_does_not_fall_to_zero_on_the_chart(ana, bia):
    ana.open_table(bia)
    ana.post("start")
    bia.move("resign")
    assert ana.browser.get(f"/games/{ana.game_id}/match/").context["hand_sizes"] == [[7, 7], [7]]


def test_the_log_of_a_new_game_has_no_old_invitations(ana, bia):
    bia.game_id = ana.open_table()["id"]
    ana.post("invite", name="Bia")
    bia.post("join")
    assert story_since(ana.post("start"), 0, 0) == []
