"""How a tournament's costs grow with its tables. Django is imported inside functions, which run in a site's process."""

import statistics
import time

from tests.bench.history import median_ms
from tests.bench.report import heading, row
from tests.bench.servers import site_on


def ms_of(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def timings(people, requests):
    from django.test import Client
    from django.utils import timezone

    from games.accounts.models import User
    from games.groups.models import Member
    from games.groups.schemas import NewGroup
    from games.groups.services.organising import make_group
    from games.screens.scenes import scene_of
    from games.tables.writing.locking import locked
    from games.tournaments.schemas import CheckIn, NewTournament
    from games.tournaments.services import entries, organising, progress
    from tests.support.rigging import pair_a_tv

    names = [f"t{people}-{number}" for number in range(people)]
    organiser, *_ = users = User.objects.bulk_create(User(username=name, name_key=name) for name in names)
    group = make_group(organiser, NewGroup(table={"seats": 6}))
    Member.objects.bulk_create(Member(group=group, user=user, joined_at=timezone.now()) for user in users[1:])
    night = organising.open_tournament(organiser, group.pk, NewTournament())
    checking_in = [ms_of(entries.check_in, user, night.pk, CheckIn()) for user in users]
    starting, browser = ms_of(organising.start, organiser, night.pk), Client(SERVER_NAME="localhost")
    browser.force_login(organiser)
    screen, settling = pair_a_tv(organiser.username, group_id=group.pk).screen, []
    page = median_ms(browser, night.get_absolute_url(), requests)
    scene = statistics.median(ms_of(scene_of, screen) for _ in range(requests))
    for game_id in night.tables.values_list("game", flat=True):
        with locked(game_id) as table:
            table.end("abandoned")
        settling.append(ms_of(progress.catch_up, night.pk))
    return {
        "tables": len(settling),
        "one check-in, in ms": statistics.median(checking_in),
        "dealing the first round, in ms": starting,
        "settling one table, in ms": statistics.median(settling),
        "its page, in ms": page,
        "the TV's scene, in ms": scene,
    }


def tournament(postgres, size):
    sizes = size((14, 500), (8, 9))
    for database, url in [("PostgreSQL", postgres.new_database()), ("SQLite", "")]:
        with site_on(DATABASE_URL=url) as site:
            site.command("migrate", check=True)
            _warming_up, few, many = (site.inside(timings, people, size(30, 1)) for people in (7, *sizes))
        heading(f"A tournament, on {database}")
        row("people", *map(str, sizes), "ratio")
        for name in few:
            row(name, few[name], many[name], f"x{many[name] / few[name]:.2f}")
