import pytest

from games.models import Game, LoggedMove, Outage, Result
from tests.support.players import cards, take_try

pytestmark = pytest.mark.django_db

AHEAD = {"pace": "days", "slap_mode": "ahead", "cut_seconds": 0, "forced": False}
NINES = ("red-9 blue-9 green-1 green-2", "green-9 red-1 red-2", "yellow-9 red-3 red-4")


def slaps():
    return {move.seat: move.body["ms"] for move in LoggedMove.objects.filter(body__do="slap")}


def last_slap(player):
    return [event for move in player.get("events")["moves"] for event in move["events"] if "times" in event][-1]


@pytest.mark.parametrize(
    ("asked", "mode"),
    [
        ({}, "ahead"),
        ({"slap_mode": "window"}, "window"),
        ({"reflex_slap": True}, "reflex"),
        ({"slap_mode": "reflex"}, "reflex"),
        ({"slap_mode": "ahead"}, "ahead"),
    ],
)
def test_the_mode_is_in_the_view_and_passes_to_a_rematch(ana, bia, asked, mode):
    view = ana.open_table(bia, pace="days", seats=2, start_when_full=True, **asked)
    bia.move("resign")
    for settings in (view, ana.post("rematch")):
        assert (settings["slap_mode"], settings["reflex_slap"]) == (mode, mode == "reflex")


@pytest.mark.parametrize(
    "asked",
    [{"slap_mode": "ahead"}, {"slap_mode": "reflex"}, {"pace": "days", "slap_mode": "ahead", "reflex_slap": True}],
)
def test_modes_that_make_no_sense_are_refused(ana, asked):
    assert ana.refusal("/games", **asked) == (422, "malformed")


def test_a_try_in_the_waiting_room_and_only_one(clock, ana, bia):
    view = ana.open_table(bia, pace="days", slap_mode="ahead")
    before = bia.view()
    assert (view["reflex"], view["slap_ahead_ms"]) == ("ready", None)
    waiting = ana.post("reflex")
    reveal_at = Game.objects.get().deadline.isoformat()
    assert waiting["reflex"] == "wait"
    assert waiting["legal"] == []
    assert 1 <= clock.until(reveal_at) <= 3
    assert ana.refusal("reflex") == (409, "already_tried")
    clock.run_to(reveal_at)
    assert ana.view()["reflex"] == "go"
    assert ana.view()["legal"] == [{"do": "slap"}]
    clock.skip(0.5)
    done = ana.move("slap", ms=420, id="once")
    assert done["reflex"] is None
    assert done["slap_ahead_ms"] == 420
    assert ana.refusal("reflex") == (409, "already_tried")
    assert ana.move("slap", ms=100, id="once")["slap_ahead_ms"] == 420
    assert bia.view() | {"now": ""} == before | {"now": ""}
    assert ana.post("start")["slap_ahead_ms"] == 420
    assert ana.view()["reflex"] is None
    assert bia.view()["reflex"] == "ready"


def test_leaving_and_sitting_down_again_earns_no_second_try(clock, ana, bia, caio):
    ana.open_table(bia, caio, pace="days", slap_mode="ahead")
    take_try(bia, clock, 800)
    caio.post("reflex")
    for player in (ana, bia, caio):
        player.post("leave")
        player.post("join")
    told = [(player.view()["reflex"], player.view()["slap_ahead_ms"]) for player in (ana, bia, caio)]
    assert told == [("ready", None), (None, 800), (None, 10_000)]


def test_a_false_start_or_a_miss_counts_as_the_whole_window(table, clock, ana, bia, caio):
    table(*NINES, **AHEAD)
    ana.post("reflex")
    ana.move("slap", ms=120)
    bia.post("reflex")
    clock.run(3)
    bia.move("slap", early=True)  # the reveal had not reached her page
    caio.post("reflex")
    clock.run(13)
    assert [(each.view()["slap_ahead_ms"], each.view()["reflex"]) for each in (ana, bia, caio)] == [(10_000, None)] * 3
    assert not LoggedMove.objects.exists()


def test_at_the_close_the_stored_times_slap_and_the_slowest_draws(table, clock, ana, bia, caio):
    table(*NINES, **AHEAD)
    for player, ms in [(ana, 400), (bia, 700), (caio, 500)]:
        take_try(player, clock, ms)
    nine = ana.play("red-9")
    assert nine["window"]["kind"] == "slap"
    assert clock.until(nine["window"]["closes_at"]) == 10
    assert nine["reflex"] is None
    assert bia.refusal("reflex") == (409, "slap_open")
    clock.run(9.99)
    assert slaps() == {}
    clock.run(0.01)
    assert slaps() == {0: 400, 1: 700, 2: 500}
    assert cards(ana.view()) == [3, 4, 3]
    assert last_slap(ana)["lot"] is False
    assert not LoggedMove.objects.filter(body__do="close").exists()
    assert [player.view()["reflex"] for player in (ana, bia, caio)] == ["ready"] * 3


def test_a_time_slows_at_each_further_nine_until_a_new_try_replaces_it(table, clock, ana, bia, caio):
    table(*NINES, **AHEAD)
    for player, ms in [(ana, 400), (bia, 700), (caio, 500)]:
        take_try(player, clock, ms)
    told = []
    for player, nine in [(ana, "red-9"), (bia, "green-9"), (caio, "yellow-9")]:
        player.play(nine)
        clock.run(10)
        told.append(last_slap(ana)["times"])
        if player is ana:
            assert ana.view()["slap_ahead_ms"] == 400
            assert ana.view()["slap_ahead_counts_ms"] == 500
            take_try(caio, clock, 900)
    assert told == [[400, 700, 500], [500, 800, 900], [600, 900, 1000]]
    ana.move("resign")
    bia.move("resign")
    clock.run(1)
    assert Result.objects.get(user__username="Caio").slaps == [500, 900]


def test_whoever_slaps_in_the_window_gets_the_better_time(table, clock, ana, bia, caio):
    table(*NINES, **AHEAD)
    take_try(ana, clock, 400)
    take_try(bia, clock, 900)
    ana.play("red-9")
    clock.skip(0.6)
    for player in (ana, bia, caio):
        view = player.move("slap")
    assert slaps() == {0: 400, 1: 600, 2: 600}
    assert view["window"] is None


def each_plays_a_card(*players):
    for player in players:
        player.play(next(move["card"] for move in player.view()["legal"] if move["card"][-1] != "9"))


ONE_ROUND_FIRST = ("red-9 red-1 red-2", "red-3 green-9 green-1", "red-4 green-2 green-3")


@pytest.mark.parametrize("tried", [1, 2])
def test_only_those_who_were_asked_and_have_no_time_go_to_the_lot(table, clock, ana, bia, caio, tried):
    table(*ONE_ROUND_FIRST, **AHEAD)
    each_plays_a_card(ana, bia, caio)
    for player in (ana, bia)[:tried]:
        take_try(player, clock, 9000)
    ana.play("red-9")
    clock.run(10)
    assert last_slap(ana)["seat"] >= tried
    assert last_slap(ana)["lot"] == (tried == 1)


def test_a_newcomer_counts_as_the_middle_time_until_they_have_moved(table, clock, ana, bia, caio):
    table("red-9 red-9 green-9 red-1", "red-9 red-2 red-3", "red-4 red-6 red-8", rules={"decks": 2}, **AHEAD)
    take_try(ana, clock, 400)
    take_try(bia, clock, 800)
    told = []
    for player, card in [(ana, "red-9"), (bia, "red-9"), (caio, "red-4"), (ana, "red-9")]:
        player.play(card)
        clock.run(10)
        told.append(last_slap(ana)["times"])
    assert told[:2] == [[400, 800, 600], [500, 900, 700]]
    assert (told[3], last_slap(ana)["seat"]) == ([600, 1000, None], 2)
    assert caio.view()["slap_ahead_ms"] is None
    ana.move("resign")
    bia.move("resign")
    clock.run(1)
    assert Result.objects.get(user__username="Caio").slaps == []


def test_a_first_move_that_is_the_nine_itself_left_no_time_to_ask(table, clock, ana, bia, caio):
    table(*NINES, **AHEAD)
    take_try(bia, clock, 900)
    ana.play("red-9")
    clock.skip(0.5)
    caio.move("slap")
    clock.run(10)
    assert last_slap(ana)["times"] == [700, 900, 500]
    bia.play("green-9")
    clock.run(10)
    assert last_slap(ana)["times"] == [None, 1000, 1000]
    assert last_slap(ana)["seat"] == 0


def test_a_planned_move_ends_the_newcomers_grace_too(table, clock, ana, bia):
    table("red-1 red-2 green-3", "red-9 red-3 red-4", **AHEAD)
    ana.post("plan", moves=[{"card": "red-1"}])
    take_try(bia, clock, 900)
    bia.play("red-9")
    clock.run(10)
    assert last_slap(bia)["times"] == [None, 900]


def test_with_no_time_at_the_table_the_lot_is_among_all(table, clock, ana):
    table(*NINES, **AHEAD)
    ana.play("red-9")
    clock.run(10)
    assert (last_slap(ana)["times"], last_slap(ana)["lot"]) == ([None] * 3, True)


@pytest.mark.parametrize("people", [1, 2], ids=["a bot", "someone who slaps in the window"])
def test_a_newcomer_with_one_rival_has_an_even_chance(table, clock, ana, bia, people):
    losers = set()
    for _ in range(30):
        table(*NINES[:2], people=people, **AHEAD)
        ana.play("red-9")
        if people == 2:
            bia.move("slap")
        clock.run(10)
        losers.add(last_slap(ana)["seat"])
        if len(losers) == 2:
            break
    assert losers == {0, 1}


def test_of_equal_stored_times_either_may_lose(table, clock, ana, bia):
    losers = set()
    for _ in range(40):
        table(*NINES[:2], **AHEAD)
        for player in (ana, bia):
            player.post("reflex")
            player.move("slap")
        ana.play("red-9")
        clock.run(10)
        losers.add(last_slap(ana)["seat"])
        if len(losers) == 2:
            break
    assert losers == {0, 1}


def test_a_nine_or_the_deal_gives_back_a_try_that_it_cuts_short(table, clock, ana, bia):
    ana.open_table(bia, pace="days", slap_mode="ahead")
    bia.post("reflex")
    ana.post("start")
    assert bia.view()["reflex"] == "ready"
    table(*NINES, **AHEAD)
    seen = bia.post("reflex")["version"]
    ana.play("red-9")
    assert bia.refused("slap", seen=seen) == "stale"
    clock.run(20)
    assert bia.view()["reflex"] == "ready"
    assert bia.view()["slap_ahead_ms"] is None


def test_an_outage_gives_a_try_back(table, clock, bia):
    table(*NINES, **AHEAD)
    bia.post("reflex")
    began = clock.now()
    clock.skip(60)
    Outage.objects.create(started_at=began, ended_at=clock.now())
    clock.run(20)
    assert bia.view()["reflex"] == "ready"
    assert bia.view()["slap_ahead_ms"] is None


def test_no_try_is_offered_where_no_slap_can_come(table, ana, caio, zeca):
    table(*NINES, rules={"slap": False}, **AHEAD)
    assert ana.view()["reflex"] is None
    assert ana.refusal("reflex") == (409, "no_reflex")
    table(*NINES, **AHEAD)
    caio.move("resign")
    assert caio.view()["reflex"] is None
    assert caio.refusal("reflex") == (409, "resigned")
    assert zeca.view()["reflex"] is None
