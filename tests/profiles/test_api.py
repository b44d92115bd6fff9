import pytest

pytestmark = pytest.mark.django_db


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
