import pytest

from tests.support.groups import Circle

pytestmark = pytest.mark.django_db


def test_the_result_has_the_change_of_rating_once_the_game_is_entered(table, ana, bia, zeca, clock):
    table("red-1", "red-3 red-4")
    assert ana.request("GET", "result").status_code == 403
    ana.play("red-1")
    clock.run(1)
    won, lost = ana.get("result"), bia.get("result")
    assert won["entered"]
    assert won["rating_change"] == won["rating"] - 1500 > 0
    assert lost["rating_change"] < 0
    assert zeca.get("result")["rating"] is None
    assert won["best_moment"] == {"move": 1, "words": "You played a red 1. You won!"}


def test_the_best_moment_is_a_heavy_debt_sooner_than_a_swap(table, ana, bia):
    table("red-0 red-8 red-1 red-2", "red-draw2 green-draw2 red-3", cut_seconds=0, draw="blue-1 " * 12)
    ana.play("red-0", swap=1)
    bia.play("red-8")
    ana.play("red-draw2")
    bia.move("resign")
    assert "swapped hands" in ana.get("result")["best_moment"]["words"]

    table("red-draw2 green-draw2 red-0 red-1 red-2", "blue-draw2 green-3 red-3", cut_seconds=0)
    ana.play("red-draw2")
    bia.play("blue-draw2")
    ana.play("green-draw2")
    bia.move("draw")
    ana.move("resign")
    assert ana.get("result")["best_moment"] == {"move": 3, "words": "You played a green +2. Bia got a debt of 6 cards."}


@pytest.mark.parametrize("paused", [False, True])
def test_whoever_resigns_against_bots_has_lost_at_once(ana, clock, paused):
    ana.game_id = ana.browser.post("/games/against-bots/", follow=True).context["game"].pk
    if paused:
        ana.post("pause")
    view = ana.move("resign")
    assert view["status"] == "finished"
    assert view["players"][0]["place"] == 4
    clock.run(0)
    assert [past["outcome"] for past in ana.get("/history")["items"]] == ["lost"]
    assert ana.get("result")["best_moment"] is None


def test_bots_keep_their_pace_while_a_person_still_plays(table, ana):
    table("red-1 red-2", "red-3 red-4", "red-6 red-8", people=2)
    assert ana.move("resign")["status"] == "playing"


def test_a_private_games_share_button_says_who_can_open_it(table, ana):
    for public in (True, False):
        table("red-1", "red-3 red-4", public=public)
        ana.play("red-1")
        assert ("Opens only for its players" in ana.browser.get(f"/games/{ana.game_id}/match/").text) != public


def test_a_groups_game_says_how_it_moved_its_player_in_the_standings(ana, bia, caio):
    circle = Circle(ana, bia)
    circle.play_a_round(winner=bia)
    first = f"{circle.path}/games/{ana.game_id}/climb"
    assert ana.get(first) == {"gained": 0, "points": 0, "rank": 2, "rank_without": None}
    circle.play_a_round(winner=ana)
    assert ana.get(f"{circle.path}/games/{ana.game_id}/climb") == {
        "gained": 10,
        "points": 10,
        "rank": 1,
        "rank_without": 2,
    }
    circle.admit(caio)
    assert caio.get(first) is None
