"""A plan as the page makes it: it refills, and it hands back the moments that matter."""

import pytest

from games.engine.deciding import plans
from games.models import LoggedMove

pytestmark = pytest.mark.django_db

QUIET = {"pace": "days", "cut_seconds": 0}
RIVAL = "red-3 red-4 red-6 red-8"  # who always has a choice, so the game stops there


def play_for(player, **keys):
    return player.post("plan", **{"moves": [], "fill": True, "refill": True, "hand_back": True} | keys)


def planned(player):
    return [entry["card"] for entry in player.view()["plan"]["moves"]]


@pytest.mark.parametrize(
    ("hands", "why"),
    [
        (("red-1 red-2 green-1", "green-3", RIVAL), "one_card"),
        (("red-0 red-2 green-1", RIVAL, "green-3"), "one_card"),
        (("red-reverse red-2 green-1", RIVAL, "green-3"), "one_card"),
        (("red-skip red-2 green-1", RIVAL, "green-3"), "one_card"),
        (("red-1 red-2 green-1", RIVAL, "green-3"), None),
        (("red-1 red-1", "green-3", RIVAL), None),
    ],
    ids=["the next player", "one to swap with", "after a reverse", "after a skip", "one out of reach", "a win"],
)
def test_a_rival_on_one_card_is_handed_back_to_whoever_can_stop_them(table, clock, ana, bia, hands, why):
    table(*hands, **QUIET)
    assert (play_for(ana)["handed_back"], bia.view()["handed_back"]) == (why, None)
    clock.run(60)
    assert LoggedMove.objects.filter(seat=0).exists() == (why is None)


def test_a_plan_that_does_not_ask_for_it_hands_nothing_back(table, clock, ana):
    table("red-1 red-2 green-1", "green-3", **QUIET)
    assert ana.post("plan", moves=[{"card": "red-2"}])["handed_back"] is None
    clock.run(1)
    assert ana.view()["top"] == "red-2"


def test_the_player_is_told_why(table, clock, post_office, ana):
    table("red-1 red-2 green-1", "green-3", **QUIET)
    play_for(ana)
    clock.run(600)
    [mail] = post_office.messages
    assert "It is your turn" in mail["Subject"]
    assert "A rival has one card, so this move is yours." in mail.get_body(["plain"]).get_content()


def test_a_large_debt_is_handed_back_and_a_small_one_is_not(table, clock, ana, bia, caio):
    table("red-draw2 red-draw2 green-1 green-2", "blue-draw2 green-3 green-4", "green-draw2 green-6 green-8", **QUIET)
    play_for(bia)
    play_for(caio)
    ana.play("red-draw2", count=2)
    clock.run(60)
    assert (caio.view()["turn"], caio.view()["owed"], caio.view()["handed_back"]) == (2, 6, "debt")


def test_a_game_runs_only_so_far_with_nobody_there(table, clock, ana, bia):
    hand = " ".join(f"red-{number} red-{number}" for number in (1, 2, 3, 4, 6, 8))
    table(hand, hand, rules={"decks": 2, "pairs": False, "cut": False}, **QUIET)
    for player in (ana, bia):
        play_for(player)
    clock.run(600)
    assert (LoggedMove.objects.count(), ana.view()["handed_back"]) == (plans.MAX_UNATTENDED, "unattended")
    ana.play(planned(ana)[0])
    clock.run(1)
    assert LoggedMove.objects.count() == plans.MAX_UNATTENDED + 2


@pytest.mark.parametrize("refill", [True, False])
def test_a_drawn_card_joins_it_ahead_of_the_black_ones(table, ana, refill):
    table("green-1 wild", RIVAL, draw="blue-2 blue-3", rules={"free_draw": True}, **QUIET)
    play_for(ana, refill=refill)
    ana.move("draw")
    assert planned(ana) == (["green-1", "blue-2", "wild"] if refill else ["green-1", "wild"])


def test_it_outlasts_a_swap_and_leaves_out_what_its_player_left_out(table, clock, ana, bia):
    table("red-0 green-1 green-2", RIVAL, **QUIET)
    play_for(bia, moves=[{"card": "red-3"}], fill=False)
    play_for(ana)
    ana.play("red-0", swap=1)
    assert (planned(ana), planned(bia)) == (RIVAL.split(), ["green-1", "green-2"])
    play_for(ana, moves=[{"card": "red-3"}], fill=False)
    bia.move("draw")
    clock.run(2)
    assert "red-4" not in planned(ana)
    assert play_for(ana, fill=False)["plan"] is None


def test_a_black_card_names_a_colour_that_is_still_held(table, clock, ana):
    table("wild green-1 green-2", RIVAL, **QUIET)
    play_for(ana, moves=[{"card": "wild", "color": "blue"}])
    clock.run(1)
    assert ana.view()["color"] == "green"


def test_a_twin_that_was_drawn_later_goes_down_as_a_pair_to_win(table, clock, ana, bia):
    table("green-1", "green-5 blue-3", top="red-5", draw="green-1 yellow-2", pace="days", rules={"cut": False})
    play_for(ana)
    ana.move("draw")
    bia.play("green-5", uno=True)
    clock.run(60)
    assert ana.view()["winner"] == 0


def test_a_0_is_played_although_the_hand_to_swap_with_has_resigned(table, clock, ana, bia, caio):
    table("red-0 green-1 green-2 green-3", RIVAL, "blue-1 blue-2", turn=1, **QUIET)
    assert {"card": "red-0", "swap": 2} in play_for(ana)["plan"]["moves"]
    caio.move("resign")
    bia.play("red-4")
    clock.run(60)
    assert ana.view()["top"] == "red-0"
