"""Real Celery workers in real time, with no client connected. Only reads are sent while they work."""

import os
from datetime import datetime

import pytest

from tests.support.players import cards
from tests.support.services import wait_for


def test_the_worker_closes_a_slap_and_a_cut_window_and_times_out_a_turn(site):
    ana, bia = players = site.players("Ana", "Bia")
    site.table(players, "red-9 green-1 green-2", "red-1 red-2", turn_seconds=3, slap_seconds=1, cut_seconds=0.5)
    ana.play("red-9")
    ana.move("slap")

    wait_for(lambda: cards(ana.view()) == [2, 4])
    bia.move("resign")
    _, _, closed, timed_out, *_ = ana.get("record")["moves"]
    assert closed["do"] == "close"
    assert timed_out["do"] == "timeout"
    assert timed_out["seat"] == 1
    assert (datetime.fromisoformat(timed_out["at"]) - datetime.fromisoformat(closed["at"])).total_seconds() >= 3.5


@pytest.mark.slow
def test_the_sweep_finds_a_deadline_that_no_wake_was_queued_for(site):
    ana, _ = players = site.players("Ana", "Bia")
    site.table(players, "red-1 red-2", "red-3 red-4", turn_seconds=4)  # further off than a wake is queued for
    assert wait_for(lambda: cards(ana.view()) == [3, 2])


def test_the_worker_moves_bots_and_pushes_the_result(site):
    [ana] = players = site.players("Ana")
    site.table(players, "red-1 green-1 green-2", "red-2 green-3 green-4", cut_seconds=0)
    with ana.socket() as socket:
        ana.play("red-1")
        assert cards(socket.view(lambda view: view["top"] == "red-2")) == [2, 2]


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux lets a process choose its cores")
def test_a_server_runs_on_any_core(site):
    assert os.sched_getaffinity(site.processes[0].pid) == os.sched_getaffinity(0)
