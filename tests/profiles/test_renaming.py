import pytest
from django.test import Client

from games.accounts.models import User
from tests.support.logins import sign_up

pytestmark = pytest.mark.django_db

DAY = 86_400


def names(view):
    return [seat["name"] for seat in view["players"]]


def test_the_new_name_is_on_every_seat_note_and_message(table, ana, bia):
    ended = table("red-1 red-2", "red-3 red-4")
    bia.move("resign")
    table("red-1 red-2", "red-3 red-4", public=False)
    ana.post("chat", text="oi")
    before = ana.post("pause")
    assert ana.post("/me/name", name=" Ana  Paula")["name"] == "Ana Paula"
    view = bia.view()
    assert view["version"] > before["version"]
    assert names(view) == names(bia.get(f"/games/{ended}")) == ["Ana Paula", "Bia"]
    assert view["chat"][0]["name"] == view["notes"][0]["name"] == "Ana Paula"


def test_a_former_name_stays_reserved_and_finds_its_owner(ana, bia):
    ana.browser.post("/settings/name/", {"name": "Aninha"})
    assert bia.get("/players/ana")["name"] == "Aninha"
    assert bia.request("PUT", "/me/blocked/Ana").json()["blocked"] == ["Aninha"]
    assert "That name is taken" in sign_up(Client(), username="ANA").text
    assert "looks too much like Ana" in sign_up(Client(), username="\u0410na").text
    assert bia.refusal("/me/name", name="Ana") == (409, "bad_name")
    assert ana.browser.get("/settings/data.json").json()["former_names"] == ["Ana"]
    bia.request("DELETE", "/me/blocked/Ana")
    bia.open_table()
    ana.post(f"/games/{bia.game_id}/join")
    assert names(bia.post("remove", name="Ana")) == ["Bia"]


def test_once_a_month_and_one_may_go_back(ana, clock):
    ana.post("/me/name", name="Aninha")
    clock.skip(30 * DAY - 1)
    assert ana.post("/me/name", name="Aninha")["name"] == "Aninha"
    assert ana.refusal("/me/name", name="Ana") == (409, "renamed_lately")
    clock.skip(1)
    assert ana.post("/me/name", name="ANA")["name"] == "ANA"
    assert [former.name for former in User.named("Ana").former_names.all()] == ["Aninha"]


@pytest.mark.parametrize(("name", "why"), [("bia", "bia 2 is free"), ("Admin", "staff"), (" ", "a letter or a digit")])
def test_a_refused_name_costs_no_month(ana, bia, name, why):
    assert why in ana.request("POST", "/me/name", {"name": name}).json()["message"]
    assert ana.post("/me/name", name="Aninha")["name"] == "Aninha"


def test_a_new_name_does_not_get_past_a_block(small_site):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia)
    ana.request("PUT", f"/me/blocked/{bia.name}")
    with ana.socket() as socket:
        socket.view()
        bia.post("/me/name", name=f"{bia.name} Nova")
        version = bia.post("chat", text="psst")["version"]
        assert socket.view(lambda view: view["version"] >= version)["chat"] == []
