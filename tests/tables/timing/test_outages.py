from datetime import timedelta

import pytest
from django.db import connection

from games.models import Game, Heartbeat, LoggedMove, Outage
from games.tables import outages
from games.tables.tasks import credit_running_games, meet_deadline
from tests.support.rigging import run_its_python, web_heartbeat

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-9", "red-3 red-4")
SIX_HOURS = 6 * 3600


def test_after_six_hours_down_nobody_has_timed_out(table, clock, ana):
    games = [table(*HANDS), table(*HANDS, pace="days", turn_seconds=3600), table(*HANDS, pace="days"), table(*HANDS)]
    clock.skip(9)
    ana.play("red-9")
    clock.skip(1)
    web_heartbeat()
    clock.skip(SIX_HOURS)
    for game_id in games:
        meet_deadline(game_id)  # a worker that outlived the web processes

    assert web_heartbeat() is True
    assert web_heartbeat() is False
    meet_deadline(games[0])
    for _ in range(2):
        credit_running_games(due_within=None)
    views = [ana.get(f"/games/{game_id}") for game_id in games]
    left = [clock.until(view["turn_ends_at"] or view["window"]["closes_at"]) for view in views]
    assert left == [20, 3590, 86_390, 3]
    assert LoggedMove.objects.count() == 1
    assert Outage.objects.count() == 1


def test_a_move_that_beats_the_first_heartbeat_is_in_time_and_the_gap_counts_once(table, clock, ana, bia):
    table(*HANDS, cut_seconds=0)
    web_heartbeat()
    clock.skip(SIX_HOURS)
    assert ana.play("red-1")["top"] == "red-1"
    clock.skip(5)
    web_heartbeat()
    credit_running_games(due_within=None)
    assert clock.until(bia.view()["turn_ends_at"]) == 30


def test_a_heartbeat_that_comes_while_a_game_looks_for_outages_loses_it_none(table, clock, ana):
    table(*HANDS)
    web_heartbeat()
    clock.skip(SIX_HOURS)
    reads = []

    def beat_before_the_second_read(execute, sql, *arguments):
        if "games_outage" in sql or "games_pulse" in sql:
            reads.append(sql)
            if len(reads) == 2:
                web_heartbeat()
        return execute(sql, *arguments)

    with connection.execute_wrapper(beat_before_the_second_read):
        assert ana.play("red-1")["top"] == "red-1"
    assert Outage.objects.count() == 1
    assert LoggedMove.objects.count() == 1


def test_two_minutes_are_no_outage(table, clock, ana):
    game_id = table(*HANDS)
    web_heartbeat()
    clock.skip(120)
    assert web_heartbeat() is False
    meet_deadline(game_id)
    assert ana.view()["turn"] == 1


def test_a_game_is_not_abandoned_for_time_in_which_nobody_could_return(table, clock, ana):
    game_id = table("red-1 red-2", "red-3 red-4 red-6 red-8", people=1, cut_seconds=0, abandon_seconds=600)
    clock.run(70)
    web_heartbeat()
    left = clock.until(Game.objects.get().deadline.isoformat())
    clock.skip(SIX_HOURS)
    web_heartbeat()
    meet_deadline(game_id)
    assert ana.view()["status"] == "paused"
    assert clock.until(Game.objects.get().deadline.isoformat()) == left


def test_a_system_clock_that_was_ahead_stops_no_later_game(table, clock):
    right_time = clock.now()
    web_heartbeat()
    clock.skip(SIX_HOURS)
    web_heartbeat()
    clock.go_back_to(right_time)
    game_id = table(*HANDS, turn_seconds=10)
    clock.skip(11)
    meet_deadline(game_id)
    web_heartbeat()
    assert LoggedMove.objects.count() == 1
    assert Outage.objects.count() == 0


def test_a_short_stop_for_the_upgrade_from_the_first_release_is_given_back(table, clock, ana):
    table("red-1 red-2", "red-3 red-4")
    Heartbeat.objects.create(kind="web", at=clock.now())  # as that release left it, with no promise of the next
    clock.skip(55)
    run_its_python("games", "0014_give_back_the_upgrade")
    assert web_heartbeat()
    credit_running_games(due_within=None)
    assert clock.until(ana.view()["turn_ends_at"]) == 30


def restart(clock, seconds):
    outages.record_heartbeat(next_within=timedelta(seconds=3))
    clock.skip(seconds)
    assert web_heartbeat()


@pytest.mark.parametrize("slap_mode", ["ahead", "reflex"])
def test_a_try_that_is_begun_after_a_short_restart_is_revealed(table, clock, ana, slap_mode):
    table(*HANDS, pace="days", slap_mode=slap_mode)
    if slap_mode == "reflex":
        ana.play("red-9")
    restart(clock, 10)  # too short for a distant deadline to be given it back at once
    ana.post("reflex")
    clock.run(3)
    assert ana.view()["reflex"] == "go"


@pytest.mark.parametrize("where", ["game", "waiting room"])
def test_one_that_a_restart_cuts_short_is_offered_again(table, clock, ana, where):
    table(*HANDS, pace="days", slap_mode="ahead") if where == "game" else ana.open_table(pace="days")
    ana.post("reflex")
    restart(clock, 20)
    clock.run(20)
    assert (ana.view()["reflex"], ana.view()["slap_ahead_ms"]) == ("ready", None)
