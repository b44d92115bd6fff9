"""Results are right, and hard to game."""

import pytest
from django.core.management import call_command

from games.accounts.models import User
from games.models import Game, Player, Result, Standing
from games.profiles.closing import close_account
from tests.support.forms import TABLE_FORM
from tests.support.results import everything, listed, results, standing

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3 red-4 red-6", "red-1 red-2 red-3 red-4 red-6", "red-8 red-8")
QUIET = {"cut_seconds": 0, "rules": {"cut": False}}


@pytest.mark.parametrize(
    ("slaps", "median"), [([214, 1215], 710), ([215, 1225], 720), ([214], 214), ([300, 300, 300, 900], 300)]
)
def test_the_median_slap(table, clock, ana, bia, slaps, median):
    for ms in slaps:
        table("red-9 red-1", "red-2 red-3")
        ana.play("red-9")
        clock.skip(ms / 1000)
        ana.move("slap")
        bia.move("resign")
    clock.run(0)
    assert ana.get("/players/Ana")["standings"][0]["median_slap"] == median


def test_settled_ratings_rank_first_and_equals_share_a_rank(ana, bia, caio, zeca, mod):
    for name, rating, games in [
        ("Ana", 1972, 9),
        ("Bia", 1600, 10),
        ("Caio", 1600, 12),
        ("Zeca", 1400, 30),
        ("Mod", 1400, 1),
    ]:
        Standing.objects.create(user=User.named(name), pace="live", rating=rating, rated_games=games, games=40)
    ranked = [(rank, row.user.username) for rank, row in ana.browser.get("/leaderboard/").context["ranked"]]
    assert ranked == [(1, "Bia"), (1, "Caio"), (3, "Zeca"), (4, "Ana"), (5, "Mod")]
    board = [(row["name"], row["rated_games"], row["games"]) for row in ana.get("/leaderboard")]
    assert board[:2] == [("Bia", 10, 40), ("Caio", 12, 40)]


def test_history_is_filtered_by_a_bot_or_by_anon_and_not_by_ones_own_name(table, clock, ana):
    with_a_bot = table("red-1", "red-2", people=1)
    ana.play("red-1")
    with_bia = table("red-1", "red-2")
    ana.play("red-1")
    close_account(User.named("Bia"))
    clock.run(0)
    for name, found in [("capivara", [with_a_bot]), ("Tucano", []), ("ANON", [with_bia]), ("ana", [])]:
        assert listed(ana, f"opponent={name}") == found
        assert [item["game"] for item in ana.get(f"/history?opponent={name}")["items"]] == found
    assert "No game matches this search." in ana.browser.get("/history/?opponent=ana").text


def changes(game_id):
    return [change and (change > 0) - (change < 0) for (change,) in results(game_id, "rating_change")]


def test_resigning_against_someone_away_is_a_loss(table, clock, ana, bia):
    game_id = table(*HANDS[:2], **QUIET)
    ana.play("red-1")
    bia.play("red-2")
    Player.objects.filter(name="Ana").update(away=True)
    bia.move("resign")
    clock.run(0)
    assert results(game_id, "place") == [(1,), (2,)]
    assert changes(game_id) == [1, -1]


def test_games_resigned_before_any_play_give_nobody_rating(table, clock, ana, bia):
    for _ in range(10):
        game_id = table(*HANDS[:2])
        assert bia.move("resign")["walkover"]
        clock.run(0)
        assert changes(game_id) == [None, -1]
    assert standing("Ana").rating is None
    assert standing("Ana").rated_games == 0
    assert [row["name"] for row in ana.get("/leaderboard")] == ["Bia"]


@pytest.mark.parametrize(
    ("seats", "turns", "expected"),
    [(2, 1, [None, -1]), (2, 2, [1, -1]), (3, 0, [None, -1, -1]), (3, 2, [None, -1, -1]), (3, 6, [1, -1, -1])],
)
def test_a_game_counts_once_everyone_has_had_a_turn_or_the_last_two_have_really_played(
    table, clock, ana, bia, caio, seats, turns, expected
):
    game_id = table(*HANDS[:seats], **QUIET)
    if seats == 3:
        caio.move("resign")
    for turn in range(turns):
        (ana, bia)[turn % 2].play(f"red-{1 + turn // 2}")
    bia.move("resign")
    clock.run(0)
    assert changes(game_id) == expected


def test_an_unrated_game_and_its_rematch_stay_out_of_the_ratings(table, clock, ana, bia):
    game_id = table("red-1", "red-2", rated=False)
    assert ana.play("red-1")["rated"] is False
    clock.run(0)
    assert results(game_id, "outcome", "rating") == [("won", None), ("lost", None)]
    assert ana.post("rematch")["rated"] is False
    assert ana.open_table()["rated"] is True
    assert ana.refusal("/games", rated="no") == (422, "malformed")
    assert "Just for fun" in ana.browser.post("/games/new/", {**TABLE_FORM, "unrated": "on"}, follow=True).text
    assert not Game.objects.latest("pk").rated


def test_walkovers_and_places_survive_a_rebuild_and_an_annulment(table, clock, mod, ana, bia, caio):
    annulled = table("red-1", "red-2")
    ana.play("red-1")
    game_id = table(*HANDS)
    bia.move("resign")
    caio.move("resign")
    clock.run(0)
    mod.do("annul", f"games/game/{annulled}")
    clock.run(0)
    before = everything()
    Result.objects.all().delete()
    call_command("rebuild_ratings")
    assert everything() == before
    assert changes(game_id) == [None, -1, -1]
