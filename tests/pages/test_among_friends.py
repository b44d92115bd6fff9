import pytest

from games.models import Game, Notice
from tests.support.forms import errors_on

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2", "red-3 red-4", "red-6 red-8")
DAY = 86_400


def test_the_host_pauses_and_resumes_with_the_time_that_was_left(table, clock, ana, bia):
    table(*HANDS, public=False)
    clock.run(12)
    assert "Ana paused the game." in ana.press("pause").text
    clock.run(DAY - 1)
    assert bia.view()["status"] == "paused"
    assert ana.view()["legal"] == []
    assert ana.refused("play", card="red-1") == "paused"
    ana.press("resume")
    view = bia.view()
    assert clock.until(view["turn_ends_at"]) == 18
    assert [note["kind"] for note in view["notes"]] == ["paused", "resumed"]


def test_the_host_gives_more_time_in_view_of_all(table, clock, ana, bia):
    table(*HANDS, public=False, turn=1)
    ana.press("more-time")
    assert "Ana gave Bia another 30 s." in bia.browser.get(f"/games/{bia.game_id}/").text
    assert clock.until(bia.view()["turn_ends_at"]) == 60


@pytest.mark.parametrize("button", ["pause", "resume", "more-time"])
def test_nobody_else_can_and_no_host_of_a_public_table(table, ana, bia, button):
    table(*HANDS, public=False)
    assert "Only the host can do that." in bia.press(button).text
    table(*HANDS)
    assert "only at a private table" in ana.press(button).text


def test_a_host_who_resigns_does_not_leave_the_game_paused(table, clock, ana):
    table(*HANDS, public=False)
    ana.press("pause")
    clock.run(500)
    view = ana.move("resign")
    assert view["status"] == "playing"
    assert clock.until(view["turn_ends_at"]) == 30


def test_an_invitation_by_name_is_accepted_or_declined(ana, bia, caio):
    bia.game_id = caio.game_id = ana.open_table(public=False)["id"]
    assert "Nobody here is called “Ghost”." in ana.press("invite", name="Ghost").text
    assert "Ana is already at this table." in ana.press("invite", name="ana").text
    ana.press("invite", name=" bia ")
    ana.press("invite", name="Caio")
    assert "Ana invites you to play UNO" in bia.browser.get("/").text
    assert bia.post("join")["seat"] == 1
    caio.press("decline")
    assert caio.refusal("join") == (404, "not_found")
    assert "Caio declined the invitation." in ana.browser.get(f"/games/{ana.game_id}/").text
    assert [list(player.browser.get("/").context["invitations"]) for player in (bia, caio)] == [[], []]


def test_a_shared_link_has_a_preview(client, ana):
    page = client.get(f"/join/{ana.open_table()['invite']}/").text
    assert '<meta property="og:title" content="Ana invites you to play UNO">' in page
    assert '<meta property="og:image" content="http://testserver/static/preview.png">' in page


@pytest.mark.parametrize(("pace", "days"), [("live", 1), ("days", 14)])
def test_a_table_that_never_starts_expires(clock, ana, pace, days):
    ana.open_table(pace=pace)
    clock.run(days * DAY - 1)
    assert Game.objects.get().status == "waiting"
    clock.run(1)
    assert Game.objects.get().status == "abandoned"


def test_games_that_wait_for_me_come_first_by_time_left(table, ana):
    slow, theirs, urgent = (
        table(*HANDS, pace="days", turn_seconds=seconds, turn=turn) for seconds, turn in [(DAY, 0), (60, 1), (3600, 0)]
    )
    assert [game.pk for game in ana.browser.get("/").context["mine"]] == [urgent, slow, theirs]
    assert "<b>2</b>" in ana.browser.get("/rules/").text
    assert ana.browser.get("/games/next/").url == f"/games/{urgent}/"
    assert ana.browser.get(f"/games/next/?after={urgent}").url == f"/games/{slow}/"


def test_a_login_lasts_ninety_days_from_its_last_use(clock, ana):
    for days, status in [(89, 200), (89, 200), (91, 302)]:
        clock.skip(days * DAY)
        assert ana.browser.get("/history/").status_code == status


def test_settings_are_stored_and_outrank_the_browser(ana):
    form = {"language": "pt-br", "time_zone": "America/Recife", "quiet_from": 23, "quiet_until": 9, "push.turn": "on"}
    assert "at most 10 hours" in ana.browser.post("/settings/", {**form, "quiet_until": 10}).text
    assert "../etc/passwd is not one of" in errors_on(
        ana.browser.post("/settings/", {**form, "time_zone": "../etc/passwd"})
    )
    page = ana.browser.post("/settings/", form, follow=True)
    user = page.context["user"]
    assert "Configurações" in page.text
    assert user.time_zone == "America/Recife"
    assert user.quiet_from == 23
    left_on = {f"{channel}.{kind}" for channel in Notice.Channel for kind in Notice.Kind} - set(user.notices_off)
    assert left_on == {"push.turn", "push.report", "email.report"}  # only moderators are asked about reports


def test_a_hosts_pause_does_not_last_for_ever(table, clock, ana, bia):
    table(*HANDS, public=False)
    ana.press("pause")
    clock.run(DAY)
    view = bia.view()
    assert view["status"] == "playing"
    assert view["notes"][-1]["kind"] == "pause_over"
    assert clock.until(view["turn_ends_at"]) == 30
