"""An invitation or a rematch offers only what can still be had."""

import pytest

pytestmark = pytest.mark.django_db


def test_an_invited_player_is_led_from_the_tables_address_to_the_invitation(ana, bia, zeca):
    table = ana.open_table(public=False)
    ana.post("invite", name="Bia")
    assert bia.browser.get(f"/games/{table['id']}/").url == f"/join/{table['invite']}/"
    assert zeca.browser.get(f"/games/{table['id']}/").status_code == 404


def test_an_invitation_to_a_full_table_cannot_be_accepted_until_a_seat_is_free(ana, bia):
    ana.open_table(seats=2)
    ana.post("invite", name="Bia")
    bot = ana.post("bots")["players"][1]["name"]
    lobby = bia.browser.get("/").text
    assert ("The table is full" in lobby, ">Accept<" in lobby) == (True, False)
    ana.post("remove", name=bot)
    assert ">Accept<" in bia.browser.get("/").text


@pytest.mark.parametrize(("public", "state"), [(True, "to_watch"), (False, "missed")])
def test_a_rematch_that_started_without_someone_says_so(table, ana, bia, caio, public, state):
    table("red-1", "red-2", "red-3", public=public)
    ana.play("red-1")
    assert caio.get("result")["rematch"] is None
    again = ana.post("rematch")["id"]
    bia.post("rematch")
    assert caio.get("result")["rematch"] == "open"
    ana.post(f"/games/{again}/start")
    assert (bia.get("result")["rematch"], caio.get("result")["rematch"]) == ("yours", state)
    page = caio.press("rematch")
    assert page.redirect_chain[-1][0] == (f"/games/{again}/" if public else "/")
    assert "The rematch has started without you." in [str(each) for each in page.context["messages"]]
