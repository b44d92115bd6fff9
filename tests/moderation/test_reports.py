import pytest

from games.models import Report
from tests.support.forms import page_of
from tests.support.rigging import verify_email

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def test_a_report_that_is_sent_does_not_ask_for_another(table, bia):
    table("red-1 red-2", "red-3 red-4")
    sent = bia.press("report", reason="Slow").text
    assert "Thank you." in sent
    assert "What happened?" not in sent


def test_moderators_hear_of_a_report_without_its_words(mod, post_office, table, bia, clock):
    verify_email("Mod")
    table(*HANDS, pace="days")
    bia.post("report", player="Ana", reason="She stalls")
    assert "1 report awaits a moderator" in mod.browser.get("/").text
    assert "awaits a moderator" not in bia.browser.get("/").text
    clock.run(3600)
    [mail] = [mail for mail in post_office.messages if "report" in mail["Subject"]]
    assert mail["To"].startswith("mod@")
    assert f"/admin/games/report/{Report.objects.get().pk}/change/" in mail.get_content()
    assert "stalls" not in mail.get_content()


def test_nobody_is_told_of_a_report_that_is_closed_already(mod, post_office, table, bia, clock):
    verify_email("Mod")
    table(*HANDS, pace="days")
    bia.post("report", player="Ana", reason="She stalls")
    mod.do("dismiss", f"games/report/{Report.objects.get().pk}")
    clock.run(3600)
    assert "mod" not in dict(post_office.subjects())


def test_a_moderator_never_sees_a_report_about_themselves(mod, host, ana):
    ana.open_table(mod)
    ana.post("report", player="Mod", reason="Bullying")
    pages = ["games/report", f"games/report/{Report.objects.get().pk}/change", f"{page_of('Ana')}/change"]
    for page in [*pages, f"{page_of('Mod')}/change"]:
        assert "Bullying" not in mod.browser.get(f"/admin/{page}/", follow=True).text
        assert "Bullying" in host.browser.get(f"/admin/{page}/").text
    assert "awaits a moderator" not in mod.browser.get("/").text


def test_reporting_a_game_a_player_or_a_message(table, ana, bia):
    table("red-1 red-2", "red-3 red-4")
    number = bia.post("chat", text="rude")["chat"][0]["number"]
    ana.post("report", reason="Odd")
    ana.post("report", reason="Slow", player="Bia")
    ana.post("report", reason="Rude", message=number)
    assert list(Report.objects.order_by("pk").values_list("reason", "player__username", "message__text")) == [
        ("Odd", None, None),
        ("Slow", "Bia", None),
        ("Rude", "Bia", "rude"),
    ]
    assert ana.refusal("report", reason="x", player="Zeca") == (409, "not_at_table")
    assert ana.refusal("report", reason="x", message=10**30) == (409, "no_such_message")
    assert ana.refusal("report", reason=" ") == (422, "malformed")
