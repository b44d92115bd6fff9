import pytest

from games.models import LoggedMove, Result
from games.tables.writing.locking import locked
from tests.support import rigging
from tests.support.players import take_try

pytestmark = pytest.mark.django_db


@pytest.fixture
def deal(ana, bia):
    """Bia has the head start."""

    def deal(ms, hand="red-9 red-1 red-2", **settings):
        ana.open_table(bia, seats=2, **settings)
        with locked(ana.game_id) as table:
            table.players[1].head_start_ms = ms
            table.players[0].order_forced = table.players[1].order_forced = False
        rigging.lay_out(ana.game_id, {"Ana": hand, "Bia": "green-1 green-2"}, "Ana")

    return deal


def times():
    """As the record has them, which is what the table was told."""
    logged = {move.seat: move.body["ms"] for move in LoggedMove.objects.filter(body__do="slap")}
    [lost] = [event for move in LoggedMove.objects.all() for event in move.events if "times" in event]
    assert lost["times"] == [logged.get(seat) for seat in (0, 1)]
    return lost["times"], lost["seat"]


@pytest.mark.parametrize(("ms", "told"), [(0, ([400, 700], 1)), (500, ([400, 200], 0)), (1000, ([400, 0], 0))])
def test_it_is_taken_off_a_live_slap(deal, clock, ana, bia, zeca, ms, told):
    deal(ms)
    view = zeca.get(f"/games/{ana.game_id}")
    assert ([player["head_start_ms"] for player in view["players"]], view["rated"]) == ([0, ms], not ms)
    ana.play("red-9")
    clock.skip(0.4)
    ana.move("slap")
    clock.skip(0.3)
    bia.move("slap")
    assert times() == told


@pytest.mark.parametrize("mode", ["ahead", "reflex"])
@pytest.mark.parametrize("misses", [False, True])
def test_it_is_taken_off_a_try_but_not_off_a_miss(deal, clock, ana, bia, mode, misses):
    deal(500, pace="days", slap_mode=mode)
    if mode == "reflex":
        ana.play("red-9")
    take_try(ana, clock, 400)
    if misses:
        bia.post("reflex")
        bia.move("slap", early=True)
    else:
        take_try(bia, clock, 700)
    if mode == "ahead":
        assert bia.view()["slap_ahead_counts_ms"] == (10_000 if misses else 200)
        ana.play("red-9")
        clock.run(10)
    assert times() == (([400, 10_000], 1) if misses else ([400, 200], 0))
    ana.move("resign")
    clock.run(1)
    results = {result.user.username: (result.slaps, result.rated) for result in Result.objects.all()}
    assert results == {"Ana": ([400], False), "Bia": ([], False)}


def test_a_stored_time_that_it_brings_to_nothing_still_beats_a_live_one(deal, clock, ana, bia):
    deal(1000, pace="days")
    take_try(bia, clock, 300)
    ana.play("red-9")
    clock.skip(2)
    bia.move("slap")
    ana.move("slap")
    assert times() == ([2000, 0], 0)


def test_a_bot_that_stands_in_has_none(deal, clock, ana):
    deal(1000)
    rigging.send_away(ana.game_id, 1)
    ana.play("red-9")
    ana.move("slap")
    clock.run(1.5)
    assert times()[0][1] >= 500


def test_a_series_keeps_it(deal, clock, ana):
    deal(300, hand="red-1", series={"wins": 2})
    ana.play("red-1")
    clock.run(6)
    following = ana.get(f"/games/{ana.view()['series']['next']}")
    assert ([player["head_start_ms"] for player in following["players"]], following["rated"]) == ([0, 300], False)
