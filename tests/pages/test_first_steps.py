"""Places where a newcomer could be left guessing."""

import pytest
from django.core.cache import cache
from django.utils import translation

from games.models import Game
from games.reads.story import story_since
from games.words.options import day_and_time
from tests.pages.test_accounts import sign_up
from tests.support import rigging
from tests.support.logins import with_proof
from unosite.accounts.models import SiteSettings, User

pytestmark = pytest.mark.django_db


def test_a_name_may_have_spaces_and_a_taken_one_gets_a_suggestion(client):
    assert "Hello, Ana Maria!" in sign_up(client, username=" Ana \u00a0Maria").text
    client.logout()
    assert "ana maria 2 is free." in sign_up(client, username="ana  maria").text


def test_account_emails_name_the_player_and_keep_the_link_on_its_own_line(client, mailoutbox):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "pt-BR"
    sign_up(client, email="joao@example.org")
    User.named("João").emailaddress_set.update(verified=True)
    client.post("/accounts/password/reset/", {"email": "joao@example.org"})
    assert len(mailoutbox) == 2
    for message in mailoutbox:
        words, link, _ = message.body.split("\n\n")
        assert "João" in words
        assert link.startswith("http://testserver/accounts/")
        assert link[-1] == "/"


def test_the_email_page_says_where_things_stand_and_leads_back(ana, bia):
    assert "Your email" in ana.browser.get("/accounts/email/").text
    with_proof(ana)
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


def test_a_name_is_enough_to_reach_new_table_and_new_group(client):
    page = client.post("/games/with-friends/", {"name": "Lia"}, follow=True).text
    assert "Hello, Lia!" in page
    assert "New group" in page
    assert not Game.objects.exists()


def test_someone_who_has_lost_their_login_is_pointed_to_their_way_back(client, ana, bia):
    invite = ana.open_table(bia, public=False)["invite"]
    ana.post("start")
    for path in (f"/join/{invite}/", f"/games/{ana.game_id}/"):
        assert "Open the way-back link that you saved" in client.get(path, follow=True).text


def test_the_login_page_offers_signing_up_only_where_that_is_open(client):
    assert "I have no account yet" in client.get("/accounts/login/").text
    SiteSettings.objects.update_or_create(pk=1, defaults={"open_signup": False})
    cache.clear()
    assert "I have no account yet" not in client.get("/accounts/login/").text


def test_a_guest_sees_whom_the_table_waits_for_before_the_invitations(ana, bia):
    ana.open_table(bia)
    hosts, guests = (each.browser.get(f"/games/{ana.game_id}/").text for each in (ana, bia))
    assert hosts.index("Send this link") < hosts.index("Start the game")
    assert guests.index("Waiting for Ana") < guests.index("Send this link")


def test_a_month_has_no_capital_in_portuguese(clock):
    with translation.override("pt-br"):
        assert day_and_time(clock.now()) == "Segunda-feira, 4 de março, 12:00 (UTC)"
