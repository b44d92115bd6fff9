"""A host who is about to lose a rated game cannot hold it up for ever."""

import pytest

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2", "red-3 red-4", "red-6 red-8")
DAY = 86_400


def test_a_host_has_three_pauses_and_more_time_for_their_own_turn_is_one(table, ana):
    table(*HANDS, public=False, cut_seconds=0)
    assert ana.post("more-time")["pauses_left"] == 2
    for _ in range(2):
        ana.post("pause")
        ana.post("resume")
    assert ana.refusal("pause") == ana.refusal("more-time") == (409, "no_pauses_left")
    ana.play("red-1")
    assert ana.post("more-time")["pauses_left"] == 0


@pytest.mark.parametrize(("pace", "wait"), [("live", 300), ("days", DAY)])
def test_any_player_lifts_a_pause_after_a_while(table, clock, ana, bia, caio, pace, wait):
    table(*HANDS, public=False, pace=pace)
    caio.move("resign")
    view = ana.post("pause")
    assert view["pause"]["name"] == "Ana"
    assert clock.until(view["pause"]["until"]) == view["abandon_seconds"]
    assert clock.until(view["pause"]["liftable_from"]) == wait
    clock.run(wait - 120)
    assert bia.refusal("resume") == (403, "not_host")
    assert "Any player can in 2\xa0minutes." in bia.press("resume").text
    clock.run(120)
    assert caio.refusal("resume") == (403, "not_host")
    view = bia.post("resume")
    assert (view["status"], view["notes"][-1]["name"]) == ("playing", "Bia")


@pytest.mark.parametrize("why", [{"rated": False}, {"people": 2}])
def test_where_no_rating_is_at_stake_the_clock_is_the_hosts(table, clock, ana, bia, why):
    table(*HANDS, public=False, **why)
    for _ in range(4):
        ana.post("pause")
        ana.post("resume")
    view = ana.post("pause")
    assert (view["pauses_left"], view["pause"]["liftable_from"]) == (None, None)
    clock.run(3600)
    assert bia.refusal("resume") == (403, "not_host")


def test_no_player_lifts_a_moderators_pause(table, clock, mod, bia):
    mod.do("pause", f"games/game/{table(*HANDS, public=False)}")
    clock.run(3600)
    assert bia.refusal("resume") == (403, "not_host")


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


def test_a_hosts_pause_does_not_last_for_ever(table, clock, ana, bia):
    table(*HANDS, public=False)
    ana.press("pause")
    clock.run(DAY)
    view = bia.view()
    assert view["status"] == "playing"
    assert view["notes"][-1]["kind"] == "pause_over"
    assert clock.until(view["turn_ends_at"]) == 30


def test_the_host_of_a_private_table_handles_its_clock(table, clock, ana, bia):
    table("red-1 red-2", "red-3 red-4", public=False)
    assert bia.refusal("pause") == (403, "not_host")
    assert ana.post("pause")["paused_by"] == "host"
    assert ana.post("resume")["status"] == "playing"
    assert clock.until(ana.post("more-time")["turn_ends_at"]) == 60
