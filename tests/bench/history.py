"""How the pages of the past grow with the site. Django is imported inside functions, which run in a site's process."""

import random
import statistics
import time

from tests.bench.crowds import BATCH
from tests.bench.report import heading, row
from tests.bench.servers import site_on

GAMES_FOR_A_USER = 50
ONE_PLAYERS_SHARE = 20


def add_games(count, regular, ledger, dice):
    """Games of two, with their results and ratings but no moves, which none of these pages reads."""
    from django.db import connection
    from django.utils import timezone

    from games.accounts.models import User
    from games.models import Game, Player, Result, Rivalry, Standing

    first = User.objects.count()
    users = User.objects.bulk_create(
        User(username=f"u{n}", name_key=f"u{n}") for n in range(first, first + count // GAMES_FOR_A_USER)
    )
    now = timezone.now()
    times = {"created_at": now, "started_at": now, "ended_at": now, "entered_at": now}
    limits = dict.fromkeys(("turn_seconds", "slap_seconds", "cut_seconds", "abandon_seconds"), 2)
    settings = {"status": "finished", "winner": 0, "seats": 2, "rules": {}, **times, **limits}
    games = Game.objects.bulk_create(
        (Game(pace=dice.choice(["live", "days"]), public=dice.random() < 0.7, **settings) for _ in range(count)), BATCH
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
    Player.objects.bulk_create(seats, BATCH)
    Result.objects.bulk_create(results, BATCH)
    for model, rows in [(Standing, ledger.standings), (Rivalry, ledger.rivalries)]:
        model.objects.all().delete()
        model.objects.bulk_create(rows.values(), BATCH)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def median_ms(browser, path, requests):
    times = []
    for _ in range(requests):
        start = time.perf_counter()
        assert browser.get(path).status_code == 200
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def timings(counts, requests):
    from django.test import Client

    from games.accounts.models import User
    from games.history.ratings import Ledger

    regular, other = User.objects.create_user("Regular"), User.objects.create_user("Other")
    hers, theirs = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    hers.force_login(regular)
    theirs.force_login(other)
    visits = {
        "own history": (hers, "/history/"),
        "history, filtered": (hers, "/history/?outcome=won&pace=days"),
        "history, by part of a name": (hers, "/history/?opponent=u1"),
        "history, by nobody's name": (hers, "/history/?opponent=zzz"),
        "history, seen by another": (theirs, f"/players/{regular.pk}/history/"),
        "profile": (theirs, f"/players/{regular.pk}/"),
        "leaderboard": (hers, "/leaderboard/"),
    }
    ledger, dice, found = Ledger(), random.Random(0), {name: [] for name in visits}
    for count in (counts[0], counts[1] - counts[0]):
        add_games(count, regular, ledger, dice)
        for name, visit in visits.items():
            found[name].append(median_ms(*visit, requests))
    return found


def pages(postgres, size):
    counts = size((10_000, 100_000), (100, 200))
    with site_on(DATABASE_URL=postgres.new_database()) as site:
        site.command("migrate", check=True)
        found = site.inside(timings, counts, size(60, 1))
    heading("Pages of the past, in ms")
    row("ended games", *counts, "ratio")
    for name, (few, many) in found.items():
        row(name, few, many, f"x{many / few:.2f}")
