"""How a group's page grows with the group. Django is imported inside functions, which run in a site's process."""

import random
import statistics
import time

from tests.bench.history import median_ms
from tests.bench.report import heading, row
from tests.bench.servers import site_on

SEATS = 4


def make_group(members, games, dice):
    """A season of finished rounds, without the moves that the page never reads, and one round really dealt."""
    from django.utils import timezone

    from games.accounts.models import User
    from games.groups.models import Member, RoundTable
    from games.groups.schemas import NewGroup, NewRound
    from games.groups.services import organising, rounds, seasons
    from games.models import Game, Player

    names = [f"m{members}-{number}" for number in range(members)]
    users = User.objects.bulk_create(User(username=name, name_key=name) for name in names)
    group, now = organising.make_group(users[0], NewGroup(name="Bench", table={"pace": "days"})), timezone.now()
    Member.objects.bulk_create(Member(group=group, user=user, joined_at=now) for user in users[1:])
    limits = dict.fromkeys(("turn_seconds", "slap_seconds", "cut_seconds", "abandon_seconds"), 2)
    times = dict.fromkeys(("created_at", "started_at", "ended_at"), now)
    settings = {"group": group, "pace": "days", "public": False, "seats": SEATS, "rules": {}, **limits, **times}
    for number in range(1, games * SEATS // members + 1):
        dealt, people = group.rounds.create(number=number, dealt_at=now), dice.sample(users, members)
        tables = [people[first : first + SEATS] for first in range(0, members, SEATS)]
        made = Game.objects.bulk_create(Game(status="finished", winner=0, **settings) for _ in tables)
        Player.objects.bulk_create(
            Player(game=game, seat=seat, user=user, person=user.pk, name=user.username, ended=True, place=seat + 1)
            for game, table in zip(made, tables, strict=True)
            for seat, user in enumerate(table)
        )
        RoundTable.objects.bulk_create(
            RoundTable(group=group, round=dealt, game=game, people=[user.pk for user in table])
            for game, table in zip(made, tables, strict=True)
        )
    seasons.catch_up_if_behind(group.pk)
    start = time.perf_counter()
    rounds.deal_round(users[0], group.pk, NewRound())
    return users[0], group.get_absolute_url(), time.perf_counter() - start


def timings(sizes, requests):
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    make_group(SEATS * 3, 3, random.Random(0))  # a process's first deal also loads its modules
    visits, dealing, queries = [], [], []
    for members, games in sizes:
        organiser, path, seconds = make_group(members, games, random.Random(0))
        browser = Client(SERVER_NAME="localhost")
        browser.force_login(organiser)
        browser.get(path)
        with CaptureQueriesContext(connection) as made:
            browser.get(path)
        visits.append((browser, path))
        dealing.append(1000 * seconds)
        queries.append(len(made))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    # In turn, so that a slow minute of the machine's hits both.
    times = [[median_ms(*visit, 1) for visit in visits] for _ in range(requests)]
    page = [statistics.median(each) for each in zip(*times, strict=True)]
    return {"its page, in ms": page, "its page's queries": queries, "dealing a round, in ms": dealing}


def group_page(postgres, size):
    sizes = size(((20, 200), (200, 2000)), ((4, 4), (8, 8)))
    for database, url in [("PostgreSQL", postgres.new_database()), ("SQLite", "")]:
        with site_on(DATABASE_URL=url) as site:
            site.command("migrate", check=True)
            found = site.inside(timings, sizes, size(100, 1))
        heading(f"A group, on {database}")
        row("members, games", *(f"{members}, {games}" for members, games in sizes), "ratio")
        for name, (few, many) in found.items():
            row(name, few, many, f"x{many / few:.2f}")
