import pytest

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
    assert ana.get("/lobby") == {"open": [], "running": [], "playing": 2, "here": 0}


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


def test_a_removed_player_stays_out_until_the_host_invites_them(ana, bia, caio):
    invite = ana.open_table(bia, caio)["invite"]
    ana.post("remove", name="Caio")
    assert caio.refusal("join") == caio.refusal("join", invite=invite) == (403, "removed")
    assert bia.refusal("invite", name="Caio") == (409, "cannot_invite")
    ana.post("invite", name="Caio")
    assert names(caio.post("join")) == ["Ana", "Bia", "Caio"]
