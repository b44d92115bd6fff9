"""Each release's database is upgraded, and then put back as that release can start on it."""

import pytest

from tests.release.loading import RELEASES, load
from tests.support.backups import all_that_is_stored
from tests.support.sites import Site

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_the_backup_before_an_upgrade_is_put_back_unmigrated(tmp_path, request, release, database):
    url = request.getfixturevalue("postgres").new_database() if database == "PostgreSQL" else ""
    with Site(tmp_path, DATABASE_URL=url) as site:
        site.inside(load, RELEASES[release])
        before = site.inside(all_that_is_stored)
        upgrade = site.command("migrate", check=True, timeout=180)
        [backup] = (tmp_path / "data/backups").iterdir()
        assert f"To go back, restore {backup}" in upgrade.stderr

        done = site.command("restore", backup, "--replace", timeout=180)
        assert done.stdout.endswith("All match their snapshots.\n"), done.stderr
        site.leave()
        assert site.inside(all_that_is_stored) == before
        if url:  # where its tables were made afresh, and must take the same migrations again
            site.audit()
