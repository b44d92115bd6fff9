import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection
from openskill.models import PlackettLuce

from games.accounts.models import User
from games.history.queries import recent_ratings
from games.history.tasks import enter_ended_games
from games.models import Game, Player, Result, Standing
from games.profiles.closing import close_account
from tests.support.results import everything, results, standing

pytestmark = pytest.mark.django_db


@pytest.fixture
def win(table, clock, ana, bia):
    """Plays a game of two that the named player wins."""

    def play(name, **settings):
        game_id = table("red-1", "red-2", turn=["Ana", "Bia"].index(name), **settings)
        (ana if name == "Ana" else bia).play("red-1" if name == "Ana" else "red-2")
        clock.run(1)
        return game_id

    return play


def test_the_winner_is_first_and_the_others_rank_by_cards_left(table, clock, ana):
    game_id = table("red-1", "red-2 red-3 red-4", "red-6 red-8")
    ana.play("red-1")
    clock.run(0)
    model = PlackettLuce()
    expected = model.rate([[model.rating()] for _ in range(3)], ranks=[1, 3, 2])
    ratings = [round(1500 + 40 * (skill.mu - 25)) for [skill] in expected]
    assert results(game_id, "outcome", "place") == [("won", 1), ("lost", 3), ("lost", 2)]
    assert results(game_id, "rating", "rating_change") == [(rating, rating - 1500) for rating in ratings]


def test_losers_who_tie_both_lose_the_same(table, clock, ana):
    game_id = table("red-1", "red-2 red-3", "red-6 red-8")
    ana.play("red-1")
    clock.run(0)
    assert results(game_id, "place", "rating") == [(1, 1615), (2, 1443), (2, 1443)]


def test_whoever_ended_away_ranks_below_the_rest_even_if_their_stand_in_won_and_whoever_resigned_lower_still(
    table, clock, bia
):
    game_id = table("red-1", "red-2", "red-3 red-4 red-6")
    bia.move("resign")
    Player.objects.filter(name="Ana").update(away=True)
    bia.post("chat", text="go on")
    clock.run(3)
    assert Game.objects.get().winner == 0
    assert results(game_id, "outcome", "place") == [("lost", 2), ("lost", 3), ("lost", 1)]
    assert standing("Caio").rating > standing("Ana").rating > standing("Bia").rating
    assert [seat["place"] for seat in bia.view()["players"]] == [2, 3, 1]
    assert bia.get("/history")["items"][0]["stand_in_won"]
    assert "The bot standing in for Ana won" in bia.browser.get("/history/").text


def test_each_pace_has_its_own_rating_and_leaderboard(win, ana):
    win("Ana")
    win("Bia", pace="days")
    boards = [ana.browser.get(f"/leaderboard/?pace={pace}").context["ranked"] for pace in ("live", "days")]
    assert [[row.user.username for _, row in board] for board in boards] == [["Ana", "Bia"], ["Bia", "Ana"]]


def test_games_with_bots_and_abandoned_games_are_not_rated(table, clock, mod, ana):
    with_a_bot = table("red-1", "red-2 red-3", "red-4 red-6", people=2)
    ana.play("red-1")
    ended = table("red-1", "red-2 red-3")
    mod.do("end", f"games/game/{ended}")
    clock.run(0)
    assert results(with_a_bot, "outcome", "rating") == [("won", None), ("lost", None)]
    assert results(ended, "outcome", "rating") == [("none", None)] * 2
    assert standing("Ana").games == 1
    assert standing("Ana").rating is None


def test_an_annulled_game_leaves_ratings_as_if_it_had_never_been_played(win, clock, mod):
    annulled = win("Ana")
    later = win("Bia")
    mod.do("annul", f"games/game/{annulled}")
    clock.run(0)
    fresh = win("Bia", pace="days")
    assert results(later, "rating", "rating_change") == results(fresh, "rating", "rating_change")
    assert standing("Ana").games == 1
    assert standing("Ana").wins == 0
    assert results(annulled, "rating") == [(None,)] * 2


def test_streaks_and_head_to_head(win, ana):
    for name in ("Ana", "Ana", "Ana", "Bia", "Ana"):
        win(name)
    mine = standing("Ana")
    assert mine.games == 5
    assert mine.wins == 4
    assert mine.streak == 1
    assert mine.best_streak == 3
    page = ana.browser.get(f"/players/{User.named('Bia').pk}/")
    assert "5 games together" in page.text
    assert "You finished ahead in 4, and behind in 1." in page.text
    [(hers, line)] = page.context["ratings"]
    chart = recent_ratings(hers.user, "live")
    assert len(line.points.split()) == len(chart)
    assert len(chart) == 6
    assert chart[0] == 1500
    assert chart[-1] == hers.rating


def test_slaps_cuts_and_catches_are_counted_for_both_sides(table, clock, ana, bia, caio):
    table("red-9 red-9 red-1", "yellow-9 green-1 green-2", "green-3 green-4", rules={"pairs": False}, cut_seconds=0)
    for play, ms in [
        (lambda: ana.play("red-9"), 520),
        (lambda: ana.move("cut", card="red-9"), 314),
        (lambda: bia.play("yellow-9"), 905),
    ]:
        play()
        clock.skip(ms / 1000)
        for player in (ana, caio):
            player.move("slap")
        clock.run(4)
    caio.move("catch", target=0)
    caio.move("resign")
    bia.move("resign")
    clock.run(0)
    counts = [[getattr(standing(name), count) for count in Standing.COUNTS] for name in ("Ana", "Bia", "Caio")]
    assert counts == [[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0]]
    assert standing("Ana").best_slap == 314
    assert standing("Ana").median_slap == 520
    assert standing("Bia").median_slap is None


def test_a_rebuild_gives_the_same_figures_even_after_an_account_is_closed(win, clock, mod):
    games = [win(name) for name in ("Ana", "Bia", "Bia", "Ana")]
    mod.do("annul", f"games/game/{games[1]}")
    close_account(User.named("Bia"))
    clock.run(0)
    before = everything()
    Standing.objects.update(rating=1)
    Result.objects.filter(game=games[0]).delete()
    call_command("rebuild_ratings")
    assert everything() == before


@pytest.mark.django_db(transaction=True)
def test_games_that_end_together_are_each_rated_once_by_racing_workers(table, ana):
    for _ in range(6):
        table("red-1", "red-2")
        ana.play("red-1")
    start = threading.Barrier(3)

    def worker(_):
        start.wait()
        enter_ended_games()
        connection.close()

    with ThreadPoolExecutor(3) as workers:
        list(workers.map(worker, range(3)))
    changes = Result.objects.filter(user=User.named("Ana")).values_list("rating_change", flat=True)
    assert standing("Ana").rated_games == 6
    assert len(changes) == 6
    assert standing("Ana").rating == 1500 + sum(changes)
