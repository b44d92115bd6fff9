import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine import rules
from games.engine.deciding import plans
from games.engine.formats.requests import SentPlan
from games.engine.formats.snapshots import Marks, Snapshot
from games.models import Game, LoggedMove, Notification
from tests.support import rigging
from tests.support.players import cards
from tests.support.rigging import be_present

pytestmark = pytest.mark.django_db

QUIET = {"pace": "days", "cut_seconds": 0}
RIVAL = "red-3 red-4 red-6 red-8"  # who always has a choice, so the game stops there


def plan(player, *entries, **keys):
    moves = [{"card": entry} if isinstance(entry, str) else entry for entry in entries]
    return player.post("plan", moves=moves, **keys)


def made():
    return [{key: value for key, value in move.body.items() if key != "uno"} for move in LoggedMove.objects.all()]


def planned(player):
    return [entry["card"] for entry in (player.view()["plan"] or {"moves": []})["moves"]]


def test_the_first_legal_entry_is_played_with_uno_and_leaves_the_plan(table, clock, ana):
    table("green-1 red-2", RIVAL, forced=False, **QUIET)
    assert plan(ana, "green-1", "red-2")["plan"] == {"moves": [{"card": "green-1"}, {"card": "red-2"}]}
    clock.run(0.99)
    assert not LoggedMove.objects.exists()
    clock.run(0.01)
    assert LoggedMove.objects.get().body == {"seat": 0, "do": "play", "card": "red-2", "uno": True}
    assert planned(ana) == ["green-1"]
    assert not ana.view()["players"][0]["exposed"]


def test_it_waits_while_its_player_is_present(table, clock, ana):
    table("red-1 red-2 red-7", RIVAL, **QUIET)
    plan(ana, "red-2")
    be_present("Ana")
    clock.run(29.9)
    assert not LoggedMove.objects.exists()
    clock.run(0.1)
    assert ana.view()["top"] == "red-2"
    assert ana.view()["plan"] is None


def test_with_no_legal_entry_the_orders_apply_and_failing_those_the_player_is_told(table, clock, ana, bia):
    table("red-1 green-2 green-3", "red-3 red-4 green-6", **QUIET)
    plan(ana, "green-2")
    plan(bia, "green-6")
    clock.run(4)
    assert made() == [{"seat": 0, "do": "play", "card": "red-1"}]
    assert planned(ana) == ["green-2"]
    assert set(Notification.objects.filter(kind="turn").values_list("user__username", flat=True)) == {"Bia"}


@pytest.mark.parametrize(("hand", "count"), [("red-1 red-1 red-2", {"count": 2}), ("red-1 red-2 red-7", {})])
def test_a_pair_plays_one_card_if_only_one_is_left(table, clock, ana, hand, count):
    table(hand, RIVAL, **QUIET)
    plan(ana, {"card": "red-1", "count": 2})
    clock.run(5)
    assert made() == [{"seat": 0, "do": "play", "card": "red-1", **count}]


@pytest.mark.parametrize(("theirs", "swap"), [("red-3 red-4", {"swap": 1}), ("red-3 red-4 red-6", {})])
def test_a_swap_is_made_only_for_a_smaller_hand_and_ends_both_plans(table, clock, ana, bia, theirs, swap):
    table("red-0 red-1 red-2 red-7", theirs, **QUIET)
    plan(ana, {"card": "red-0", "swap": 1}, "red-1")
    plan(bia, "blue-2")
    clock.run(5)
    assert made() == [{"seat": 0, "do": "play", "card": "red-0", **swap}]
    assert (planned(ana), planned(bia)) == (([], []) if swap else (["red-1"], ["blue-2"]))


@pytest.mark.parametrize(
    "entry",
    [
        {"card": "red-9"},
        {"card": "wild"},
        {"card": "wild", "color": "red", "count": 3},
        {"card": "red-1", "color": "blue"},
        {"card": "red-1", "swap": 1},
        {"card": "red-1", "count": 3},
        {"card": "red-0", "swap": 0},
        {"card": "red-0", "swap": 7},
    ],
)
def test_an_entry_that_the_rules_refuse_is_skipped(table, clock, ana, entry):
    table("red-0 red-1 red-2 wild", RIVAL, **QUIET)
    plan(ana, entry, "red-2")
    clock.run(5)
    assert made() == [{"seat": 0, "do": "play", "card": "red-2"}]


def test_a_planned_draw2_answers_a_debt(table, clock, ana, bia):
    table("red-draw2 red-1 red-2", "blue-draw2 red-3 red-4", "blue-5 blue-6", **QUIET)
    plan(bia, "red-3", "blue-draw2")
    ana.play("red-draw2")
    clock.run(2)
    assert cards(ana.view()) == [2, 2, 6]


@pytest.mark.parametrize(("rival", "top"), [("green-3", "red-5"), ("red-3 red-4", "red-1")])
def test_a_player_can_ask_to_be_called_once_a_rival_has_one_card(table, clock, ana, rival, top):
    table("red-1 red-2 red-7", rival, **QUIET)
    assert plan(ana, "red-1", call_me=True)["plan"]["call_me"]
    clock.run(4)
    assert ana.view()["top"] == top
    assert Notification.objects.filter(kind="turn", user__username="Ana").exists() == (top == "red-5")


@pytest.mark.parametrize("last", ["wild", "wild-draw4", "red-0"])
@pytest.mark.parametrize("by_plan", [False, True])
def test_a_last_card_needs_no_visit_for_its_colour_or_swap(table, clock, ana, last, by_plan):
    table(last, RIVAL, forced=not by_plan, **QUIET)
    if by_plan:
        plan(ana, last)
    clock.run(1)
    assert ana.view()["winner"] == 0
    assert ana.view()["plan"] is None


def test_a_card_that_goes_by_hand_leaves_the_plan(table, ana):
    table("red-1 red-1 red-2 red-7", RIVAL, **QUIET)
    plan(ana, "red-2", "red-1", "red-7", "red-1")
    ana.play("red-1")
    assert planned(ana) == ["red-2", "red-7", "red-1"]


def test_an_empty_list_clears_it_and_a_repeated_id_changes_nothing(table, ana):
    table("red-1 red-2 red-7", RIVAL, **QUIET)
    plan(ana, "red-1", id="first")
    assert plan(ana)["plan"] is None
    assert plan(ana, "red-1", id="first")["plan"] is None


def test_a_plan_for_a_hand_that_was_swapped_away_is_stale(table, ana, bia):
    table("red-0 red-1 red-2", RIVAL, **QUIET)
    seen = bia.view()["version"]
    ana.play("red-0", swap=1)
    assert bia.refusal("plan", moves=[{"card": "red-3"}], seen=seen) == (409, "stale")


def test_where_no_plan_can_be_made(table, ana, bia, caio, zeca):
    ana.open_table(pace="days")
    assert ana.refusal("plan", moves=[]) == (409, "not_started")
    table("red-1 red-2", RIVAL)
    assert ana.refusal("plan", moves=[]) == (409, "days_only")
    assert ana.view()["plannable"] == []
    table("red-1 red-2", RIVAL, RIVAL.replace("red", "blue"), **QUIET)
    caio.move("resign")
    assert caio.refusal("plan", moves=[]) == (409, "resigned")
    assert zeca.refusal("plan", moves=[]) == (403, "not_seated")
    for moves in ([{"card": "red-10"}], [{}], ["red-1"], [{"card": "red-1"}] * 217, [{"card": "red-0", "swap": 2**70}]):
        assert ana.refusal("plan", moves=moves) == (422, "malformed")


def test_fill_adds_the_rest_in_a_sensible_order(table, ana):
    table("wild blue-1 green-2 green-3 green-3 green-skip red-0 yellow-4", "red-1 red-2", "red-3 red-4 red-6", **QUIET)
    assert plan(ana, "yellow-4", fill=True)["plan"]["moves"] == [
        {"card": "yellow-4"},
        {"card": "red-0", "swap": 1},
        {"card": "green-3", "count": 2},
        {"card": "green-skip"},
        {"card": "green-2"},
        {"card": "blue-1"},
        {"card": "wild", "color": "green"},
    ]


ENTRIES = st.fixed_dictionaries(
    {"card": st.sampled_from(list(rules.DECK_ORDER))},
    optional={"count": st.integers(1, 3), "color": st.sampled_from(rules.COLORS), "swap": st.integers(0, 4)},
)


@settings(deadline=None)
@given(st.binary(min_size=32, max_size=32), st.lists(ENTRIES, max_size=60), st.booleans(), st.sampled_from([1, 2]))
def test_no_plan_makes_an_illegal_move_and_a_filled_one_misses_no_card(seed, moves, pairs, decks):
    position = rules.deal(3, rules.Options(pairs=pairs, decks=decks), seed.hex(), 2)
    snapshot = Snapshot(position, None, Marks())
    if found := plans.next_play(plans.made(SentPlan(moves=moves), position, 0), snapshot, 0):
        assert rules.objection(position, found[1]) is None
    whole = plans.made(SentPlan(moves=[], fill=True), position, 0)
    listed = [entry["card"] for entry in whole["moves"] for _ in range(entry.get("count", 1))]
    assert sorted(listed) == sorted(position.hands[0])
    can_play = any(move.do == "play" for move in rules.legal_moves(position, 0))
    assert (plans.next_play(whole, snapshot, 0) is not None) == can_play


def test_only_its_player_learns_that_a_move_was_planned(table, clock, ana, bia):
    table("red-1 red-2 red-7", RIVAL, **QUIET)
    plan(ana, "red-2")
    clock.run(1)
    told = [player.get("playback")["scenes"][-1]["lines"] for player in (ana, bia)]
    assert told == [["You played a red 2, as planned."], ["Ana played a red 2."]]
    assert "planned" not in str([bia.view(), bia.get("events")])


def test_a_stand_in_plays_for_itself(table, clock, ana):
    game_id = table("red-1 red-2 red-7", RIVAL, **QUIET)
    rigging.send_away(game_id, 0)
    version = Game.objects.get().version
    assert plan(ana, "red-2")["version"] == version
    assert ana.view()["players"][0]["away"] is True
    clock.run(2)
    assert "planned" not in LoggedMove.objects.get().events[0]
