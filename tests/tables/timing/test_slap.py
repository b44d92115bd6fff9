import pytest

from games.models import LoggedMove
from tests.support.players import cards

pytestmark = pytest.mark.django_db


@pytest.fixture
def nine(table, ana):
    table("red-9 green-1 green-2", "red-1 red-2", "red-9 green-3 green-4", turn_seconds=2)
    return ana.play("red-9")


def test_a_nine_opens_one_window_and_stops_the_turn_clock(nine, clock, bia):
    assert nine["window"]["kind"] == "slap"
    assert clock.until(nine["window"]["closes_at"]) == 4
    assert nine["turn_ends_at"] is None
    clock.run(3.9)
    assert bia.view()["legal"] == [{"do": "slap"}]
    assert bia.refused("play", card="red-1") == "slap_open"


@pytest.mark.parametrize(
    ("elapsed", "claim", "logged"),
    [(1.0, 800, 800), (1.0, 10, 700), (1.0, 10**20, 1000), (1.0, None, 1000), (0.25, 0, 100), (0.05, None, 100)],
)
def test_a_claim_is_believed_as_far_as_a_slow_line_explains_it(nine, clock, bia, elapsed, claim, logged):
    clock.skip(elapsed)
    bia.move("slap", ms=claim)
    assert LoggedMove.objects.last().body["ms"] == logged


def test_when_all_have_slapped_the_slowest_draws_and_the_cut_window_opens(nine, clock, ana, bia, caio):
    clock.skip(0.5)
    ana.move("slap", ms=480)
    bia.move("slap", ms=300)
    view = caio.move("slap", ms=250)
    assert view["log"][-1]["events"][1] == {"kind": "slap_lost", "seat": 0, "times": [480, 300, 250], "lot": False}
    assert (cards(view), view["window"]["kind"]) == ([3, 2, 3], "cut")
    assert caio.move("cut", card="red-9")["window"]["kind"] == "slap"


def test_the_window_closes_on_whoever_did_not_slap(nine, clock, ana, bia):
    ana.move("slap")
    bia.move("slap")
    clock.run(4)
    assert LoggedMove.objects.last().body == {"do": "close"}
    assert cards(ana.view()) == [2, 2, 4]


def test_a_late_slap_finds_the_window_closed(nine, clock, ana, bia, caio):
    ana.move("slap")
    bia.move("slap")
    clock.skip(4)
    assert caio.refused("slap", ms=200) == "no_slap"
    assert cards(caio.view()) == [2, 2, 4]
