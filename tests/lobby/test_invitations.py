"""An invitation or a rematch offers only what can still be had."""

import pytest

from games.tables.event_feed import log_text_since
from tests.support.forms import squeezed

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


@pytest.mark.parametrize("then", ["is invited again", "joins"])
def test_declined_is_said_only_until_the_guest_changes_their_mind(ana, bia, then):
    bia.game_id = ana.open_table()["id"]
    ana.post("invite", name="Bia")
    bia.post("decline")
    assert "Bia declined" in ana.browser.get(f"/games/{ana.game_id}/").text
    bia.post("join") if then == "joins" else ana.post("invite", name="Bia")
    assert "Bia declined" not in ana.browser.get(f"/games/{ana.game_id}/").text


def test_the_log_of_a_new_game_has_no_old_invitations(ana, bia):
    bia.game_id = ana.open_table()["id"]
    ana.post("invite", name="Bia")
    bia.post("join")
    assert log_text_since(ana.post("start"), 0, 0) == []


def test_a_guest_sees_whom_the_table_waits_for_before_the_invitations(ana, bia):
    ana.open_table(bia)
    hosts, guests = (each.browser.get(f"/games/{ana.game_id}/").text for each in (ana, bia))
    assert hosts.index("Start the game") < hosts.index("Invite friends")
    assert guests.index("Waiting for Ana") < guests.index("Invite friends")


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
    page = squeezed(client.get(f"/join/{ana.open_table()['invite']}/").text)
    assert '<meta property="og:title" content="Ana invites you to play UNO">' in page
    assert '<meta property="og:image" content="http://testserver/static/preview.png">' in page


def test_a_refused_invitation_hands_the_name_back_once(ana):
    ana.open_table()
    assert 'value="Nobdy"' in ana.press("invite", name="Nobdy").text
    assert "Nobdy" not in ana.browser.get(f"/games/{ana.game_id}/").text


def test_an_invitation_gives_link_previews_its_own_address(client, ana, settings):
    settings.SITE_URL = "https://uno.example.org"
    path = f"/join/{ana.open_table()['invite']}/"
    assert f'property="og:url" content="https://uno.example.org{path}"' in client.get(path).text
