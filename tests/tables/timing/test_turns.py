import pytest

from games.models import Game, LoggedMove
from games.tables.tasks import meet_deadline
from tests.support.players import cards

pytestmark = pytest.mark.django_db


def test_a_turn_times_out_on_the_second(table, clock, ana):
    table("red-1 red-2", "red-3 red-4")
    clock.run(29.999)
    assert ana.view()["turn"] == 0
    clock.run(0.001)
    view = ana.view()
    assert view["turn"] == 1
    assert cards(view) == [3, 2]
    assert clock.until(view["turn_ends_at"]) == 30


def test_a_late_move_finds_the_time_out_applied_and_the_next_clock_starting_now(table, clock, ana):
    table("red-1 red-2", "red-3 red-4")
    clock.skip(500)
    assert ana.refused("play", card="red-1") == "not_your_turn"
    view = ana.view()
    assert cards(view) == [3, 2]
    assert clock.until(view["turn_ends_at"]) == 30


def test_a_wake_that_comes_early_or_twice_does_nothing(table, clock):
    game_id = table("red-1 red-2", "red-3 red-4")
    meet_deadline(game_id)
    assert LoggedMove.objects.count() == 0
    clock.skip(30)
    meet_deadline(game_id)
    meet_deadline(game_id)
    assert [move.body for move in LoggedMove.objects.all()] == [{"seat": 0, "do": "timeout"}]


def test_a_draw_that_keeps_the_turn_restarts_the_clock(table, clock, ana):
    table("green-1 green-2", "red-3 red-4", draw="red-1")
    clock.run(20)
    view = ana.move("draw")
    assert view["drawn"] == "red-1"
    assert clock.until(view["turn_ends_at"]) == 30


def test_talk_calls_catches_and_a_bystanders_resignation_never_restart_it(table, clock, ana, bia, caio):
    table("red-7 red-2", "red-3", "green-1 green-2", cut_seconds=0)
    ana.play("red-7")
    clock.run(10)
    caio.post("chat", text="hm")
    ana.move("uno")
    ana.move("catch", target=1)
    assert clock.until(caio.move("resign")["turn_ends_at"]) == 20


@pytest.mark.breaks_a_game
def test_a_game_that_raises_is_put_off_and_the_others_go_on(table, clock, ana, caplog):
    broken = table("red-1 red-2", "red-3 red-4")
    table("red-1 red-2", "red-3 red-4")
    Game.objects.filter(pk=broken).update(seed="lost", snapshot='{"position": {"hands": [["wild-draw4"]]}}')
    clock.run(31)
    assert ana.view()["turn"] == 1
    assert clock.until(Game.objects.get(pk=broken).deadline.isoformat()) == 29
    assert f"Game {broken} cannot meet its deadline" in caplog.text
    assert "wild-draw4" not in caplog.text


def test_a_finished_game_has_no_deadline(table, ana):
    table("red-1", "red-3 red-4")
    ana.play("red-1")
    assert Game.objects.get().deadline is None
