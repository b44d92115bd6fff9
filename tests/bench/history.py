"""How the pages of the past grow with the site. A benchmark, run by name: see `docs/history.md`."""

import random
import statistics
import time

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from games.models import Game, Player, Result, Rivalry, Standing
from games.ratings.ledger import Ledger
from unosite.accounts.models import User

GAMES_FOR_A_USER = 50
ONE_PLAYERS_SHARE = 20
REQUESTS = 60


def add_games(count, regular, ledger, dice):
    """Games of two, with their results and ratings but no moves, which none of these pages reads."""
    first = User.objects.count()
    users = User.objects.bulk_create(
        User(username=f"u{n}", name_key=f"u{n}") for n in range(first, first + count // GAMES_FOR_A_USER)
    )
    now = timezone.now()
    times = {"created_at": now, "started_at": now, "ended_at": now, "entered_at": now}
    limits = dict.fromkeys(("turn_seconds", "slap_seconds", "cut_seconds", "abandon_seconds"), 2)
    settings = {"status": "finished", "winner": 0, "seats": 2, "rules": {}, **times, **limits}
    games = Game.objects.bulk_create(
        (Game(pace=dice.choice(["live", "days"]), public=dice.random() < 0.7, **settings) for _ in range(count)), 2000
    )
    seats, results = [], []
    for number, game in enumerate(games):
        pair = dice.sample(users, 2)
        if number % ONE_PLAYERS_SHARE == 0:
            pair[dice.randrange(2)] = regular
        for seat, user in enumerate(pair):
            seats.append(Player(game=game, seat=seat, user=user, person=user.pk, name=user.username, ended=True))
            outcome = {"outcome": ["won", "lost"][seat], "place": seat + 1, "slaps": [dice.randrange(200, 1500)]}
            results.append(Result(user=user, game=game, pace=game.pace, ended_at=now, rated=True, **outcome))
        ledger.enter(results[-2:])
    Player.objects.bulk_create(seats, 2000)
    Result.objects.bulk_create(results, 2000)
    for model, rows in [(Standing, ledger.standings), (Rivalry, ledger.rivalries)]:
        model.objects.all().delete()
        model.objects.bulk_create(rows.values(), 2000)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def median_ms(browser, path):
    times = []
    for _ in range(REQUESTS):
        start = time.perf_counter()
        assert browser.get(path).status_code == 200
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


@pytest.mark.django_db(transaction=True)
def test_pages_at_ten_thousand_and_a_hundred_thousand_games():
    regular, other = User.objects.create_user("Regular"), User.objects.create_user("Other")
    hers, theirs = Client(), Client()
    hers.force_login(regular)
    theirs.force_login(other)
    pages = {
        "own history": (hers, "/history/"),
        "history, filtered": (hers, "/history/?outcome=won&pace=days"),
        "history, seen by another": (theirs, f"/players/{regular.pk}/history/"),
        "profile": (theirs, f"/players/{regular.pk}/"),
        "leaderboard": (hers, "/leaderboard/"),
    }
    ledger, dice, timings = Ledger(), random.Random(0), []
    for count in (10_000, 90_000):
        add_games(count, regular, ledger, dice)
        timings.append([median_ms(*page) for page in pages.values()])
    assert (Game.objects.count(), regular.results.count()) == (100_000, 5000)
    print(f"\n{connection.vendor}: median ms at 10,000 and 100,000 games")
    for name, small, large in zip(pages, *timings, strict=True):
        print(f"{name:26} {small:6.1f} {large:6.1f}  x{large / small:.2f}")
