import re
from copy import deepcopy

import pytest
from django.contrib.auth.models import Group, Permission
from django.test import Client

from games.accounts.models import FOR_GOOD, User
from games.models import AuditEntry, Report
from games.profiles.closing import close_account
from games.tables import pushes
from tests.support import rigging
from tests.support.forms import errors_on, page_of
from tests.support.rigging import make_moderator, set_user

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3", "red-4 red-6")
PASSWORD = "tapa no monte"
DAY = 86_400


def log_in(name, password=PASSWORD):
    return Client().post("/accounts/login/", {"login": name, "password": password}, follow=True).text


@pytest.fixture
def ana_has_a_password(ana):
    user = User.named("Ana")
    user.set_password(PASSWORD)
    user.save()
    ana.browser.force_login(user)


def test_a_warning_shows_until_it_is_read_or_withdrawn(table, mod, ana, bia):
    table(*HANDS)
    mod.do("warn", page_of("Ana"), reason="Be kind")
    assert "Be kind" in ana.browser.get("/").text
    table_page = bia.browser.get(f"/games/{bia.game_id}/").text
    assert "A moderator warned Ana." in table_page
    assert "Be kind" not in table_page
    mod.do("unwarn", page_of("Ana"))
    assert "Be kind" not in ana.browser.get("/").text
    mod.do("warn", page_of("Ana"), reason="Again")
    assert "Again" not in ana.browser.post(f"/advisories/{User.named('Ana').banners.get().pk}/", follow=True).text


def test_a_mute_stops_chat_but_not_play_until_it_ends_or_is_lifted(table, clock, mod, ana):
    table(*HANDS, pace="days", turn_seconds=7 * DAY)
    mod.do("mute", page_of("Ana"), hours=1)
    assert ana.request("POST", "chat", {"text": "hi"}).json()["message"].endswith("until 2030-03-04 13:00 (UTC).")
    assert ana.play("red-1")["top"] == "red-1"
    clock.skip(3600)
    ana.post("chat", text="hi")
    mod.do("mute", page_of("Ana"), hours=0)
    clock.skip(DAY)
    assert ana.refusal("chat", text="hi") == (403, "muted")
    mod.do("unmute", page_of("Ana"))
    assert len(ana.post("chat", text="hi")["chat"]) == 2


@pytest.mark.parametrize("ends_by", ["time", "unban"])
def test_a_ban_ends_logins_and_tokens_for_good_and_seats_a_stand_in(
    ana_has_a_password, table, clock, mod, ana, bia, ends_by
):
    running = table(*HANDS)
    waiting = ana.open_table(bia)["id"]
    mod.do("ban", page_of("Ana"), reason="Spam")
    assert "banned until 2030-03-05 12:00 (UTC). Spam" in log_in("ana")
    assert bia.get(f"/games/{running}")["players"][0]["away"]
    assert [seat["name"] for seat in bia.get(f"/games/{waiting}")["players"]] == ["Bia"]
    if ends_by == "time":
        clock.skip(DAY)
    else:
        mod.do("unban", page_of("Ana"))
    assert ana.browser.get("/history/").status_code == 302
    assert ana.request("GET", "/games").status_code == 401
    assert "Hello, Ana!" in log_in("ana")


def test_a_moderator_cannot_touch_staff_rights_or_passwords(mod, ana, bia):
    make_moderator("Bia")
    assert "Only a superuser can" in mod.do("ban", page_of("Bia"))
    assert "nobody to themselves" in mod.do("warn", page_of("Mod"))
    assert "Select a valid choice" in mod.do("reset_link", page_of("Ana"))
    for path in (f"{page_of('Mod')}/change", f"{page_of('Ana')}/password", "accounts/user/add", "auth/group/add"):
        assert mod.browser.post(f"/admin/{path}/", {"is_superuser": "on"}).status_code == 403
    assert not AuditEntry.objects.exists()


def test_a_superuser_makes_a_moderator_by_choosing_the_group(mod, ana):
    set_user("Mod", is_superuser=True)
    mod.browser.post(f"/admin/{page_of('Ana')}/change/", {"is_active": "on", "groups": Group.objects.get().pk})
    assert "Open reports" in ana.browser.get("/admin/").text


@pytest.mark.parametrize("group", ["0", "9" * 30, "Moderators"])
def test_a_group_that_is_not_offered_is_refused(mod, ana, group):
    set_user("Mod", is_superuser=True)
    answer = mod.browser.post(f"/admin/{page_of('Ana')}/change/", {"is_active": "on", "groups": group})
    assert f"Select a valid choice. {group} is not one of the available choices." in answer.text
    assert not User.named("Ana").groups.exists()


def test_a_superuser_chooses_a_groups_permissions(mod):
    set_user("Mod", is_superuser=True)
    permission = Permission.objects.get(codename="moderate")
    refused = mod.browser.post("/admin/auth/group/add/", {"name": "Helpers", "permissions": "9" * 30})
    assert "is not one of the available choices" in refused.text
    mod.browser.post("/admin/auth/group/add/", {"name": "Helpers", "permissions": permission.pk})
    assert list(Group.objects.get(name="Helpers").permissions.all()) == [permission]


def test_a_superusers_reset_link_works_once_with_no_mail(mod, ana):
    set_user("Mod", is_superuser=True)
    [link] = re.findall(
        r"http://testserver(/accounts/password/reset/key/[\w-]+/)", mod.do("reset_link", page_of("Ana"))
    )
    browser = Client()
    browser.post(browser.get(link).url, {"password1": PASSWORD, "password2": PASSWORD})
    assert "Hello, Ana!" in log_in("Ana")
    assert "This link no longer works" in Client().get(link, follow=True).text


@pytest.mark.parametrize(("action", "heard"), [("mute", "has acted on your report"), ("dismiss", "found nothing")])
def test_a_report_is_handled_in_one_step_and_the_reporter_hears(table, mod, ana, bia, action, heard):
    table(*HANDS)
    number = ana.post("chat", text="rude")["version"]
    for reason in ("Rude", "Very rude"):
        bia.press(f"report/{number}", reason=reason)
    report = Report.objects.get()
    assert report.player.username == "Ana"
    assert report.message.text == "rude"
    assert report.reason == "Very rude"
    assert "0</b> Open reports" in mod.do(action, f"games/report/{report.pk}")
    assert heard in bia.browser.get("/").text
    assert User.named("Ana").is_muted == (action == "mute")
    assert "Select a valid choice" in mod.do("ban", f"games/report/{report.pk}")


def test_only_a_player_of_that_game_can_be_named_in_a_report(table, ana, bia):
    table(*HANDS)
    assert "not one of the available choices" in errors_on(
        ana.press("report", reason="Hm", player=User.named("Zeca").pk)
    )
    ana.press("report", reason="Hm", player=User.named("Bia").pk)
    assert Report.objects.get().player.username == "Bia"


def test_a_blocked_player_is_unheard_and_kept_from_my_tables(table, ana, bia, caio):
    table(*HANDS, "red-8 red-8")
    block = f"/block/{User.named('Bia').pk}/"
    ana.browser.post(block)
    bia.post("chat", text="psst")
    assert ana.view()["chat"] == []
    assert len(caio.view()["chat"]) == 1
    assert "psst" not in ana.browser.get(f"/games/{ana.game_id}/").text
    bia.open_table()
    assert "You cannot invite Ana." in bia.press("invite", name="Ana").text
    view = caio.open_table(ana)
    assert bia.refusal(f"/games/{view['id']}/join", invite=view["invite"]) == (403, "blocked")
    ana.browser.post(block, {"undo": ""})
    assert bia.post(f"/games/{view['id']}/join")["seat"] == 2


def test_closing_an_account_clears_its_chat_from_open_tables_but_not_the_reports(
    table, ana, bia, monkeypatch, django_capture_on_commit_callbacks
):
    table(*HANDS)
    number = ana.post("chat", text="rude")["version"]
    bia.press(f"report/{number}", reason="Rude")
    pushed = []
    monkeypatch.setattr(
        pushes, "publish", lambda committed: pushed.extend(views["common"]["chat"] for _, views in committed)
    )
    with django_capture_on_commit_callbacks(execute=True):
        close_account(User.named("Ana"))
    assert pushed == [[]]
    assert Report.objects.get().status == "open"


@pytest.mark.parametrize(("action", "column"), [("ban", "banned_until"), ("mute", "muted_until")])
def test_no_sanction_shortens_another_unasked_and_a_report_shows_those_in_force(table, mod, bia, action, column):
    table(*HANDS)
    bia.post("report", reason="Rude", player="Ana")
    report = f"games/report/{Report.objects.get().pk}"
    mod.do(action, page_of("Ana"), hours=0)
    assert re.search(r"In force:</b> \w+ for good", mod.browser.get(f"/admin/{report}/change/").text)
    assert "The longer one in force stays, for good." in mod.do(action, report)
    assert getattr(User.named("Ana"), column) == AuditEntry.objects.last().until == FOR_GOOD
    mod.do(action, page_of("Ana"), shorten="on")
    assert getattr(User.named("Ana"), column).isoformat() == "2030-03-05T12:00:00+00:00"


@pytest.mark.parametrize("superuser", [True, False])
def test_whoever_leaves_the_moderators_stops_being_staff(mod, ana, superuser):
    set_user("Mod", is_superuser=True)
    make_moderator("Ana")
    mod.browser.post(
        f"/admin/{page_of('Ana')}/change/", {"is_active": "on", "is_staff": "on", "is_superuser": superuser}
    )
    assert User.named("Ana").is_staff == superuser


def test_a_sanctions_end_is_told_in_its_players_time_zone(ana_has_a_password, table, mod, ana):
    table(*HANDS)
    set_user("Ana", time_zone="America/Sao_Paulo")
    mod.do("mute", page_of("Ana"), hours=1)
    refusal = ana.request("POST", "chat", {"text": "oi"}, **{"Accept-Language": "pt-br"}).json()
    assert refusal["message"].endswith("até 04/03/2030, 10:00 (horário de Brasília).")
    mod.do("ban", page_of("Ana"), hours=1)
    assert "banned until 2030-03-04 10:00 (Brasília time)" in log_in("ana")


def test_the_next_page_after_a_ban_says_why_it_is_logged_out(mod, ana):
    mod.do("ban", page_of("Ana"), reason="Spam")
    ana.browser.get("/", headers={"X-Redraw": "1"})
    assert "banned until 2030-03-05 12:00 (UTC). Spam" in ana.browser.get("/history/", follow=True).text
    assert "banned" not in ana.browser.get("/").text


@pytest.mark.parametrize(
    ("action", "box", "left"), [("warn", {"hide": "on"}, 0), ("warn", {}, 1), ("dismiss", {"hide": "on"}, 1)]
)
def test_acting_against_a_writer_can_hide_their_message_too(table, mod, ana, bia, action, box, left):
    table(*HANDS)
    bia.post("report", reason="Rude", message=ana.post("chat", text="rude")["version"])
    report = f"games/report/{Report.objects.get().pk}"
    assert re.search(r'name="hide"[^>]* checked', mod.browser.get(f"/admin/{report}/change/").text)
    mod.do(action, report, **box)
    assert len(bia.view()["chat"]) == left


def test_two_reports_that_are_answered_alike_leave_one_word(table, mod, ana, bia):
    table(*HANDS)
    bia.post("report", reason="Rude", player="Ana")
    bia.post("report", reason="Slow")
    for report in Report.objects.all():
        mod.do("dismiss", f"games/report/{report.pk}")
    assert AuditEntry.objects.count() == 2
    assert bia.browser.get("/").text.count("found nothing to act on") == 1


def test_what_an_open_page_fetches_after_a_ban_does_not_use_up_the_reason(mod, ana):
    rigging.ban("Ana", by="Mod")
    cookies = deepcopy(ana.browser.cookies)
    assert ana.browser.get("/history/", headers={"X-Redraw": "1"}).status_code == 302
    assert ana.browser.head("/history/").status_code == 302
    ana.browser.cookies = cookies  # the page was left before those answers came
    assert "This account is banned for good. Spam" in ana.browser.get("/").text
