"""Games over days that wait for a move. Django is imported inside functions, which run in a site's own process."""

import time
from statistics import median

from tests.bench.crowds import BATCH
from tests.bench.report import heading, in_turn, ratio, row
from tests.bench.servers import site_on
from tests.support import rigging
from tests.support.rigging import web_heartbeat

GAMES_FOR_A_TABLE_OF_FRIENDS = 10


def database_with(postgres, games):
    database = postgres.new_database()
    with site_on(DATABASE_URL=database) as site:
        site.command("migrate", check=True)
        site.inside(add, games)
    return database


def add(games):
    """Copies of one real game, with deadlines spread over the days to come."""
    from copy import copy
    from datetime import timedelta

    from django.db import connection

    from games.accounts.models import User
    from games.models import Game, Player

    names = [rigging.new_account(f"model{seat}")[0] for seat in range(4)]
    hands = ["red-1 red-2 red-3 green-1 green-2 blue-6 wild"] * 4
    model = Game.objects.get(pk=rigging.rig(names, hands, pace="days", forced=False))
    people = range(4 * (games // GAMES_FOR_A_TABLE_OF_FRIENDS + 1))
    users = User.objects.bulk_create((User(username=f"sleeper{n}", name_key=f"sleeper{n}") for n in people), BATCH)
    friends = [users[first : first + 4] for first in range(0, len(users), 4)]
    for first in range(0, games, BATCH):
        copies = [copy(model) for _ in range(min(BATCH, games - first))]
        for number, game in enumerate(copies, first):
            game.pk, game.invite, game.deadline = None, f"sleeper{number}", model.deadline + timedelta(seconds=number)
        Player.objects.bulk_create(
            Player(game=game, seat=seat, user=user, person=user.pk, name=user.username)
            for number, game in enumerate(Game.objects.bulk_create(copies), first)
            for seat, user in enumerate(friends[number // GAMES_FOR_A_TABLE_OF_FRIENDS])
        )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def sweep_ms():
    from games.tables import tasks

    web_heartbeat()
    times = []
    for _ in range(200):
        start = time.perf_counter()
        tasks.sweep()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def sweep(postgres, size):
    counts = size((10_000, 100_000), (20, 200))
    with (
        site_on(DATABASE_URL=database_with(postgres, counts[0])) as few,
        site_on(DATABASE_URL=database_with(postgres, counts[1])) as many,
    ):
        times = in_turn(size(9, 1), {"few": lambda: few.inside(sweep_ms), "many": lambda: many.inside(sweep_ms)})
    heading("A sweep that finds nothing due")
    row("sleeping games", *counts, "ratio")
    row("ms", *map(median, times.values()), ratio(times["many"], times["few"]))
