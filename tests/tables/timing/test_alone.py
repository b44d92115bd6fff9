"""A live game of one person against bots waits for their page."""

import pytest

from games.accounts.models import User
from games.models import Game
from games.tables import presence
from tests.support.players import cards

pytestmark = pytest.mark.django_db

THEIRS = "green-1 green-2 green-3"


def page(player, *, is_there):
    presence.note_lone_page(User.named(player.name), player.game_id, is_there=is_there)
    return player.view()


def test_the_clock_stops_as_the_page_goes_and_keeps_what_it_had_left(table, ana, clock):
    table("red-1 red-2", THEIRS, people=1)
    page(ana, is_there=True)
    clock.run(10)
    assert page(ana, is_there=False)["paused_by"] == "absence"
    clock.run(3600)
    view = page(ana, is_there=True)
    assert (view["status"], clock.until(view["turn_ends_at"]), cards(view)) == ("playing", 20, [2, 3])


def test_no_turn_runs_out_on_a_silent_page_and_the_silence_is_given_back(table, ana, clock):
    table("red-1 red-2", THEIRS, people=1)
    clock.run(5)
    page(ana, is_there=True)
    clock.run(600)
    assert (ana.view()["status"], ana.view()["timeouts"], ana.view()["players"][0]["away"]) == ("paused", 0, False)
    assert clock.until(page(ana, is_there=True)["turn_ends_at"]) == 25


def test_nor_does_a_slap(table, ana, clock):
    table(THEIRS, "red-9 blue-1 blue-2", people=1, turn=1)
    page(ana, is_there=True)
    clock.run(600)
    view = page(ana, is_there=True)
    assert (view["window"]["kind"], clock.until(view["window"]["closes_at"]), cards(view)) == ("slap", 4, [3, 2])


def test_a_turn_does_run_out_on_a_page_that_is_there(table, ana, clock):
    table("red-1 red-2", THEIRS, people=1)
    clock.run(28)
    page(ana, is_there=True)
    clock.run(2)
    assert ana.view()["timeouts"] == 1


def test_it_is_abandoned_as_any_other_would_be(table, ana, clock):
    table("red-1 red-2", THEIRS, people=1)
    page(ana, is_there=True)
    page(ana, is_there=False)
    clock.run(24 * 3600 - 1)
    assert ana.view()["status"] == "paused"
    clock.run(1)
    assert ana.view()["status"] == "abandoned"


def test_a_programs_game_runs_on_even_after_a_page_has_come_and_gone(table, ana, clock):
    table("red-1 red-2 red-3", THEIRS, people=1)
    page(ana, is_there=True)
    page(ana, is_there=False)
    assert ana.play("red-1")["status"] == "playing"
    clock.run(40)
    assert ana.view()["timeouts"] == 1


def test_so_does_one_whose_page_was_open_only_before_the_deal(ana, clock):
    ana.open_table(seats=2, rules={"slap": False})
    presence.note_page_heard(User.named("Ana"), ana.game_id)
    clock.skip(1)
    ana.post("bots")
    ana.post("start")
    clock.run(40)
    assert (ana.view()["status"], ana.view()["timeouts"]) == ("playing", 1)


@pytest.mark.parametrize("settings", [{"people": 2}, {"people": 1, "pace": "days"}])
def test_no_other_game_waits(table, ana, settings):
    table("red-1 red-2", THEIRS, "blue-1 blue-2", **settings)
    page(ana, is_there=True)
    assert page(ana, is_there=False)["status"] == "playing"


def test_nor_does_one_that_a_group_waits_for(table, family, ana):
    table("red-1 red-2", THEIRS, people=1)
    Game.objects.update(group=family.id)
    page(ana, is_there=True)
    assert page(ana, is_there=False)["status"] == "playing"


def test_a_page_lifts_no_pause_but_its_own(table, ana):
    table("red-1 red-2", THEIRS, people=1, public=False)
    ana.post("pause")
    page(ana, is_there=False)
    assert page(ana, is_there=True)["paused_by"] == "host"
