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
