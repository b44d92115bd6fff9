import pytest

pytestmark = pytest.mark.django_db


def test_the_player_on_turn_waits_for_the_window(table, clock, ana, bia):
    table("red-1 red-2 red-3", "red-4 green-2")
    ana.play("red-1")
    waiting = bia.view()
    assert (waiting["legal"], waiting["turn_ends_at"]) == ([], None)
    assert waiting["soon"] == [{"move": {"do": "play", "card": "red-4"}, "from": waiting["window"]["closes_at"]}]
    clock.run(1.499)
    assert bia.refused("play", card="red-4") == bia.refused("draw") == "cut_window"
    clock.run(0.001)
    view = bia.view()
    assert view["version"] == waiting["version"] + 1
    assert view["window"] is None
    assert clock.until(view["turn_ends_at"]) == 30
    assert (view["legal"], view["soon"]) == ([{"do": "play", "card": "red-4"}], [])


def test_a_late_worker_does_not_hold_the_player_up(table, clock, ana, bia):
    table("red-1 red-2 red-3", "red-4 green-2")
    seen = ana.play("red-1")["version"]
    clock.skip(1.5)
    assert bia.play("red-4", seen=seen)["top"] == "red-4"


def test_a_cut_is_still_good_after_the_window(table, clock, ana, caio):
    table("red-1 red-2 red-3", "red-4 green-2", "red-1 green-3 green-4")
    seen = ana.play("red-1")["version"]
    clock.run(20)
    view = caio.move("cut", card="red-1", seen=seen)
    assert view["turn"] == 0
    assert view["window"] is None
    assert clock.until(view["turn_ends_at"]) == 30


@pytest.mark.parametrize(
    ("move", "settings", "opens"),
    [
        ({"card": "red-1"}, {}, True),
        ({"card": "red-1", "count": 2}, {}, False),
        ({"card": "red-0"}, {}, False),
        ({"card": "wild", "color": "red"}, {}, False),
        ({"card": "red-1"}, {"cut_seconds": 0}, False),
        ({"card": "red-1"}, {"rules": {"cut": False}}, False),
        ({"card": "red-1", "count": 2}, {"rules": {"decks": 2}}, True),
        ({"card": "red-0"}, {"rules": {"decks": 2}}, True),
    ],
)
def test_a_window_opens_unless_no_copy_is_left_to_cut_with(table, ana, move, settings, opens):
    table("red-0 red-1 red-1 red-2 wild", "green-1 green-2", **settings)
    view = ana.move("play", **move)
    assert (view["window"] is not None) == opens
    assert (view["turn_ends_at"] is None) == opens


def test_with_two_decks_it_takes_all_four_copies_to_leave_the_window_out(table, ana, bia, caio):
    table("red-1 red-1 red-2", "red-1 green-1", "red-1 green-2", rules={"decks": 2})
    ana.play("red-1", count=2)
    assert caio.move("cut", card="red-1")["window"] is not None
    assert bia.move("cut", card="red-1")["window"] is None


def test_the_window_ends_when_the_player_on_turn_resigns(table, clock, ana, bia):
    table("red-1 red-2 red-3", "red-4 green-2", "green-3 green-4")
    ana.play("red-1")
    view = bia.move("resign")
    assert view["turn"] == 2
    assert view["window"] is None
    assert clock.until(view["turn_ends_at"]) == 30


@pytest.mark.parametrize("twin", ["red-1", "green-1"])
def test_the_window_is_the_same_whether_or_not_anyone_can_cut(table, clock, ana, twin):
    table("red-1 red-2 red-3", "red-4 green-2", f"{twin} green-3")
    assert clock.until(ana.play("red-1")["window"]["closes_at"]) == 1.5
