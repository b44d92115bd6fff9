import pytest

from tests.support.players import cards

pytestmark = pytest.mark.django_db

CATCH_ANA = {"do": "catch", "target": 0}


def test_a_catch_waits_a_second_and_a_half(table, clock, ana, caio):
    table("red-1 red-2", "green-1 green-2", "green-3 green-4", cut_seconds=0)
    ana.play("red-1")
    [soon] = caio.view()["soon"]
    assert soon["move"] == CATCH_ANA
    assert clock.until(soon["from"]) == 1.5
    clock.run(1.499)
    assert caio.refused(**CATCH_ANA) == "too_soon"
    clock.run(0.001)
    assert caio.view()["legal"] == [CATCH_ANA]
    assert cards(caio.move(**CATCH_ANA)) == [3, 2, 2]


def test_it_waits_three_seconds_after_someone_elses_swap(table, clock, ana, caio):
    table("red-0 red-2", "green-1", "green-3 green-4")
    clock.run(10)
    ana.play("red-0", swap=1)
    assert {soon["move"]["target"]: clock.until(soon["from"]) for soon in caio.view()["soon"]} == {0: 1.5, 1: 3}


def test_later_moves_do_not_renew_the_grace(table, clock, ana, bia, caio):
    table("red-1 red-2", "red-3 green-1 green-2", "green-3 green-4", cut_seconds=0)
    ana.play("red-1")
    clock.run(1.5)
    bia.play("red-3")
    assert cards(caio.move(**CATCH_ANA)) == [3, 2, 2]


def test_a_call_made_with_the_move_leaves_nothing_to_catch(table, ana, bia):
    table("red-1 red-2", "green-1 green-2")
    assert not ana.play("red-1", uno=True)["players"][0]["exposed"]
    assert bia.refused(**CATCH_ANA) == "not_exposed"
