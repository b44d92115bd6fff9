import pytest

from games.accounts.models import User
from games.engine.deciding import state
from games.engine.deciding.state import PRESENCE
from games.models import LoggedMove
from games.tables import presence
from tests.support.players import cards
from tests.support.rigging import be_present

pytestmark = pytest.mark.django_db


def test_orders_are_secret_and_can_be_set_before_the_start(ana, bia):
    ana.open_table(bia, pace="days")
    before = bia.view()
    assert before["orders"] == {"cut": False, "forced": True, "uno": True}
    assert ana.post("orders", cut=True, uno=False)["orders"] == {"cut": True, "forced": True, "uno": False}
    assert ana.post("orders")["orders"]["cut"] is True
    assert bia.view() == before
    assert ana.refusal("orders", cut="yes") == (422, "malformed")


def test_forced_moves_play_themselves_and_call_uno(table, clock, ana):
    table("green-1", "red-3 red-4", draw="red-1", pace="days")
    clock.run(10)
    assert [move.body for move in LoggedMove.objects.all()] == [
        {"seat": 0, "do": "draw"},
        {"seat": 0, "do": "play", "card": "red-1", "uno": True},
    ]


@pytest.mark.parametrize(
    ("hand", "settings"),
    [
        ("red-1 red-2", {"pace": "days"}),
        ("red-1 red-1 green-2", {"pace": "days"}),
        ("wild green-2", {"pace": "days"}),
        ("red-0 green-2", {"pace": "days"}),
        ("red-1 green-2", {"pace": "live"}),
        ("red-1 green-2", {"pace": "days", "forced": False}),
    ],
)
def test_a_choice_a_live_game_or_an_order_switched_off_is_left_alone(table, clock, hand, settings):
    table(hand, "red-3 red-4", **settings)
    clock.run(20)
    assert not LoggedMove.objects.exists()


def test_an_order_waits_while_the_player_is_present(table, clock, ana):
    table("red-1 green-2 green-3", "red-3 red-4", pace="days")
    version = ana.view()["version"]
    for _ in range(3):
        be_present("Ana")
        clock.run(29)
    assert ana.view()["version"] == version
    clock.run(1)
    assert ana.view()["top"] == "red-1"


@pytest.mark.parametrize(("present", "left"), [(False, [2, 2, 1]), (True, [2, 2, 2])])
def test_a_standing_cut_fires_as_the_window_closes_unless_its_player_is_there(table, clock, ana, caio, present, left):
    table("red-1 red-2 red-3", "red-4 red-6", "red-1 green-1", pace="days")
    caio.post("orders", cut=True)
    if present:
        be_present("Caio")
    ana.play("red-1")
    clock.run(2.99)
    assert cards(ana.view()) == [2, 2, 2]
    clock.run(100)
    view = ana.view()
    assert (cards(view), view["players"][2]["exposed"]) == (left, False)


def test_a_standing_cut_fires_for_someone_who_left_seconds_ago(table, clock, ana, caio):
    table("red-1 red-2 red-3", "red-4 red-6", "red-1 green-1", pace="days")
    caio.post("orders", cut=True)
    be_present("Caio")
    clock.run(2)
    ana.play("red-1")
    clock.run(3)
    assert cards(ana.view()) == [2, 2, 1]


@pytest.mark.parametrize(("at_this_table", "left"), [(False, [2, 2, 1]), (True, [2, 2, 2])])
def test_only_the_tables_own_page_holds_a_standing_cut_back(table, clock, ana, caio, at_this_table, left):
    game_id = table("red-1 red-2 red-3", "red-4 red-6", "red-1 green-1", pace="days")
    caio.post("orders", cut=True)
    presence.note_page_heard(User.named("Caio"), game_id)
    clock.run(2)
    ana.play("red-1")
    clock.run(0.2)
    be_present("Caio")
    if at_this_table:
        presence.note_page_heard(User.named("Caio"), game_id)
    clock.run(3)
    assert cards(ana.view()) == left


def test_a_seat_taken_in_the_browser_cuts_in_for_its_player(ana, bia, caio):
    view = ana.open_table(bia, pace="days")
    caio.game_id = view["id"]
    caio.browser.post(f"/join/{view['invite']}/")
    assert [player.view()["orders"]["cut"] for player in (ana, bia, caio)] == [False, False, True]


def test_deciding_knows_how_long_presence_lasts():
    assert state.PRESENCE == PRESENCE


def test_a_player_who_is_present_cuts_before_a_standing_order(table, clock, ana, bia, caio):
    table("red-1 red-2 red-3", "red-1 red-6 red-8", "red-1 green-1", pace="days", rules={"decks": 2})
    caio.post("orders", cut=True)
    ana.play("red-1")
    clock.run(2)
    assert cards(bia.move("cut", card="red-1")) == [2, 2, 2]


@pytest.mark.parametrize("order", [True, False])
def test_uno_is_called_after_someone_elses_swap_only(table, clock, ana, bia, order):
    table("red-0 red-2", "green-1", "green-3 green-4", pace="days", forced=False)
    bia.post("orders", uno=order)
    ana.play("red-0", swap=1)
    clock.run(1)
    assert [player["exposed"] for player in ana.view()["players"]] == [True, not order, False]
