"""A large site's way from SQLite to PostgreSQL and back, at two sizes, to see that memory stays flat."""

import os
import time

from tests.bench import crowds
from tests.bench.report import heading, row
from tests.bench.servers import site_on

DATABASE = "data/uno.sqlite3"
WHOLE_GAMES = 10_000  # moves, which is more than any has


def measured(site, *arguments):
    """The command's seconds, and its peak memory in MB."""
    start = time.monotonic()
    process = site.start("unosite", *arguments)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, site.log
    return time.monotonic() - start, usage.ru_maxrss / 1024


def there_and_back(postgres, games):
    with site_on() as first, site_on(DATABASE_URL=postgres.new_database()) as second, site_on() as third:
        first.begin()
        first.inside(crowds.add_rated, games, WHOLE_GAMES)
        moves = first.inside(crowds.count_of, "games.LoggedMove")
        first.leave()
        steps = {
            "backing up SQLite": measured(first, "backup", there := first.folder / "there.zip"),
            "restoring into PostgreSQL": measured(second, "restore", "--no-audit", there),
            "backing up PostgreSQL": measured(second, "backup", back := second.folder / "back.zip"),
            "restoring into SQLite": measured(third, "restore", "--no-audit", back),
            "the audit": measured(third, "audit"),
        }
        assert f"Games replayed: {games}." in third.log
        heading(f"Backups of {games:,} games with {moves:,} moves")
        row("MB of SQLite, and of its zip", *(file.stat().st_size / 1e6 for file in (first.folder / DATABASE, there)))
        row("", "seconds", "peak MB")
        for name, figures in steps.items():
            row(name, *figures)


def backups(postgres, size):
    for games in size((10_000, 100_000), (20,)):
        there_and_back(postgres, games)
