import json

import pytest

from games.models import Game, LoggedMove
from tests.support.players import cards
from tests.support.rigging import set_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def nine(table, ana):
    table("red-9 green-1 green-2", "red-1 red-2", "red-3 red-4", pace="days", reflex_slap=True)
    return ana.play("red-9")


@pytest.fixture
def reveal(clock):
    """Taps "ready" for a player, and returns their view as the 9 shows."""

    def wait(player):
        player.post("reflex")
        clock.run_to(Game.objects.get().deadline.isoformat())
        return player.view()

    return wait


def last_ms():
    return LoggedMove.objects.last().body["ms"]


def test_only_a_days_table_can_have_it(ana):
    assert ana.refusal("/games", reflex_slap=True) == (422, "malformed")


def test_a_nine_waits_a_whole_turn_for_everyones_try(nine, clock, bia):
    assert nine["window"]["kind"] == "reflex"
    assert clock.until(nine["window"]["closes_at"]) == 86_400
    assert nine["reflex"] == "ready"
    assert nine["legal"] == []
    assert bia.refused("slap") == "not_ready"


def test_the_wait_is_one_to_three_seconds_and_secret(nine, clock, bia):
    waiting = bia.post("reflex")
    reveal_at = Game.objects.get().deadline.isoformat()
    assert 1 <= clock.until(reveal_at) <= 3
    assert waiting["reflex"] == "wait"
    assert waiting["legal"] == []
    assert waiting["soon"] == []
    assert reveal_at[:19] not in json.dumps(waiting)
    assert bia.refusal("reflex") == (409, "already_tried")


def test_the_time_counts_from_the_reveal_and_is_secret_until_all_have_tried(nine, clock, reveal, ana, bia, caio):
    for player, ms in [(bia, 731), (caio, 412), (ana, 555)]:
        assert "731" not in json.dumps(player.view()["log"])
        clock.run(3600)
        assert reveal(player)["legal"] == [{"do": "slap"}]
        clock.skip(0.8 if ms > 700 else 0.6)
        view = player.move("slap", ms=ms)
    assert (view["log"][-1]["events"][1]["times"], cards(view)) == ([555, 731, 412], [2, 3, 2])


def test_a_false_start_or_a_miss_counts_as_the_whole_window(nine, clock, reveal, ana, bia, caio):
    ana.post("reflex")
    ana.move("slap", ms=120)
    assert last_ms() == 10_000
    seen = reveal(bia)["version"] - 1
    bia.move("slap", ms=120, seen=seen)
    assert last_ms() == 10_000
    reveal(caio)
    clock.run(10)
    assert last_ms() == 10_000
    assert cards(ana.view()) == [2, 2, 3]


def test_whoever_never_tries_draws_when_it_closes(nine, clock, reveal, ana, bia):
    for player in (ana, bia):
        reveal(player)
        player.move("slap")
    clock.run_to(nine["window"]["closes_at"])
    assert LoggedMove.objects.last().body == {"do": "close"}
    assert cards(ana.view()) == [2, 2, 3]
    assert ana.refusal("reflex") == (409, "no_reflex")


def test_it_stays_open_until_a_sleeper_has_had_their_time(table, clock, ana):
    set_user("Bia", time_zone="Pacific/Auckland")  # where it is 01:00
    table("red-9 green-1 green-2", "red-1 red-2", pace="days", reflex_slap=True, turn_seconds=3600)
    assert clock.until(ana.play("red-9")["window"]["closes_at"]) == 8 * 3600


def test_a_host_cannot_pause_to_get_a_second_try(table, reveal, ana):
    table("red-9 green-1 green-2", "red-1 red-2", pace="days", reflex_slap=True, public=False)
    ana.play("red-9")
    reveal(ana)
    assert "in the middle of their slap" in ana.press("pause").text


DAY = 86_400


def left(clock, player):
    return clock.until(player.view()["window"]["closes_at"])


def test_a_vacation_stops_the_slaps_clock_and_ending_it_starts_it_again(nine, clock, ana, bia):
    clock.run(DAY / 4)
    bia.post("/me/vacation", days=20)
    assert left(clock, ana) == 20.75 * DAY
    clock.run(3 * DAY)
    bia.request("DELETE", "/me/vacation")
    assert left(clock, ana) == 0.75 * DAY


def test_a_vacation_from_before_the_nine_can_end_early_too(table, clock, ana, bia):
    table("red-9 green-1 green-2", "red-1 red-2", pace="days", reflex_slap=True)
    bia.post("/me/vacation", days=20)
    ana.play("red-9")
    clock.run(2 * DAY)
    bia.request("DELETE", "/me/vacation")
    assert left(clock, ana) == DAY


def test_the_vacation_of_someone_who_has_tried_holds_nobody_up(nine, clock, ana, bia, caio):
    bia.post("/me/vacation", days=20)
    for player in (bia, caio):
        player.post("reflex")
        player.move("slap")
    caio.post("/me/vacation", days=5)
    assert left(clock, ana) == DAY
    assert ana.view()["awaited"] == [0]


def test_a_pause_gives_each_players_time_back(table, clock, ana, bia):
    table("red-9 green-1 green-2", "red-1 red-2", pace="days", reflex_slap=True, public=False)
    ana.play("red-9")
    clock.run(DAY / 2)
    ana.post("pause")
    bia.post("/me/vacation", days=3)
    clock.run(DAY)
    ana.post("resume")
    assert left(clock, ana) == 2.5 * DAY
    bia.request("DELETE", "/me/vacation")
    assert left(clock, ana) == DAY / 2


def test_a_slap_that_the_first_release_stored_follows_a_vacation_too(table, clock, ana, bia):
    table("red-9 green-1 green-2", "red-1 red-2", pace="days", reflex_slap=True)
    bia.post("/me/vacation", days=20)
    ana.play("red-9")
    stored = json.loads(Game.objects.get().snapshot)
    del stored["clock"]["waits"]
    Game.objects.update(snapshot=json.dumps(stored))
    bia.request("DELETE", "/me/vacation")
    assert left(clock, ana) == DAY
