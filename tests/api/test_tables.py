"""What the browser does with buttons, done by a program."""

import pytest

from games.models import Report

pytestmark = pytest.mark.django_db


def names(view):
    return [player["name"] for player in view["players"]]


def test_an_invitation_is_listed_and_then_accepted_or_declined(ana, bia, caio, zeca):
    bia.game_id = caio.game_id = zeca.game_id = ana.open_table(public=False, pace="days")["id"]
    ana.post("invite", name="bia")
    ana.post("invite", name="Caio")
    assert ana.refusal("invite", name="Nobody") == (404, "no_such_user")
    assert [invited["guest"] for invited in ana.get("invitations")] == ["Bia", "Caio"]
    (invited,) = bia.get("/invitations")
    assert invited["sender"] == "Ana"
    assert invited["table"]["id"] == ana.game_id
    assert invited["table"]["pace"] == "days"
    assert "invite" not in invited["table"]
    assert zeca.get("/invitations") == []

    assert names(bia.post("join")) == ["Ana", "Bia"]
    assert caio.post("decline") is None
    assert caio.refusal("join") == (404, "not_found")
    assert ana.get("invitations") == bia.get("/invitations") == []


def test_who_is_invited_is_no_spectators_business(ana, zeca):
    zeca.game_id = ana.open_table()["id"]
    assert zeca.request("GET", "invitations").json()["error"] == "not_seated"


def test_a_link_leads_to_its_table(ana, bia):
    view = ana.open_table(public=False)
    found = bia.get(f"/links/{view['invite']}")
    assert found["id"] == view["id"]
    assert found["players"] == ["Ana"]
    assert found["status"] == "waiting"
    assert bia.request("GET", "/links/wrong").status_code == 404


def test_the_lobby_has_other_peoples_public_tables(table, ana, bia, zeca):
    running = table("red-1 red-2", "red-3 red-4")
    waiting = ana.open_table()["id"]
    bia.open_table(public=False)
    lobby = zeca.get("/lobby")
    assert [game["id"] for game in lobby["open"]] == [waiting]
    assert [game["id"] for game in lobby["running"]] == [running]
    assert ana.get("/lobby") == {"open": [], "running": [], "playing": 2}


def test_leaving_removing_and_cancelling(ana, bia, caio):
    ana.open_table(bia, caio)
    ana.post("bots")
    assert bia.refusal("remove", name="Caio") == (403, "not_host")
    assert ana.refusal("remove", name="Ana") == (409, "remove_self")
    assert names(ana.post("remove", name="capivara")) == ["Ana", "Bia", "Caio"]
    assert ana.post("leave") is None
    assert names(bia.view()) == ["Bia", "Caio"]
    assert bia.view()["host"] == 0
    assert bia.post("cancel")["status"] == "abandoned"


def test_a_rematch_answers_with_the_new_table(table, ana, bia):
    old = table("red-1", "red-3 red-4")
    assert ana.refusal("leave") == (409, "already_started")
    ana.play("red-1")
    first, second = ana.post("rematch"), bia.post("rematch")
    assert first["status"] == "waiting"
    assert second["status"] == "playing"
    assert second["id"] == ana.view()["rematch"]
    assert [game["id"] for game in ana.get("/games?ended=true")["items"]] == [old]
    assert [game["id"] for game in ana.get("/games?ended=false")["items"]] == [second["id"]]


def test_the_host_of_a_private_table_handles_its_clock(table, clock, ana, bia):
    table("red-1 red-2", "red-3 red-4", public=False)
    assert bia.refusal("pause") == (403, "not_host")
    assert ana.post("pause")["paused_by"] == "host"
    assert ana.post("resume")["status"] == "playing"
    assert clock.until(ana.post("more-time")["turn_ends_at"]) == 60


def test_a_vacation_stops_the_clock_until_it_is_ended(table, clock, ana):
    game_id = table("red-1 red-2", "red-3 red-4", pace="days")
    assert ana.refusal("/me/vacation", days=31) == (409, "vacation_days")
    me = ana.post("/me/vacation", days=3)
    assert clock.until(me["vacation_until"]) == 259_200
    assert me["vacation_days_left"] == 27
    assert me["awaited_in"] == [game_id]
    assert clock.until(ana.view()["turn_ends_at"]) == 4 * 86_400
    assert ana.request("DELETE", "/me/vacation").json()["vacation_until"] is None
    assert clock.until(ana.view()["turn_ends_at"]) == 86_400


def test_blocking_hides_chat(table, ana, bia):
    table("red-1 red-2", "red-3 red-4")
    bia.post("chat", text="hi")
    assert ana.request("PUT", "/me/blocked/bia").json()["blocked"] == ["Bia"]
    assert ana.view()["chat"] == ana.get("events")["chat"] == []
    assert ana.request("PUT", "/me/blocked/Ana").json()["error"] == "block_self"
    assert ana.request("DELETE", "/me/blocked/Bia").json()["blocked"] == []
    assert len(ana.view()["chat"]) == 1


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


def test_a_removed_player_stays_out_until_the_host_invites_them(ana, bia, caio):
    invite = ana.open_table(bia, caio)["invite"]
    ana.post("remove", name="Caio")
    assert caio.refusal("join") == caio.refusal("join", invite=invite) == (403, "removed")
    assert bia.refusal("invite", name="Caio") == (409, "cannot_invite")
    ana.post("invite", name="Caio")
    assert names(caio.post("join")) == ["Ana", "Bia", "Caio"]
