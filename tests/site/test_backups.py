"""On real SQLite sites, whatever database the other tests use."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import pytest
import time_machine

from tests.support.services import free_port, wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow


def keep_up(days_from_now):
    """What the worker does each minute. Returns the last error."""
    from games.accounts.site_settings import ServiceState
    from games.site import backups

    with time_machine.travel(datetime.now(UTC) + timedelta(days=days_from_now)):
        backups.keep_up()
    return ServiceState.objects.filter(is_failing=True).values_list("error", flat=True).first()


def kept(site, kind):
    return sorted((site.folder / "data/backups").glob(f"{kind}-*.sqlite3"))


def restore(site, backup):
    """As the manual says."""
    for file in (site.folder / "data").glob("uno.sqlite3*"):
        file.unlink()
    shutil.copy(backup, site.folder / "data/uno.sqlite3")


def stop(server):
    server.terminate()
    server.wait()


@pytest.fixture
def own_site(tmp_path):
    with Site(tmp_path, UNO_BACKUPS_KEPT="2") as site:
        yield site


@pytest.mark.parametrize("kind", ["daily", "before-upgrade"])
def test_a_site_plays_on_from_a_backup(own_site, kind):
    site, port = own_site, free_port()
    server = site.serve(port=port)
    ana, bia = site.players("Ana", "Bia")
    ana.open_table(bia, turn_seconds=600)
    before = ana.post("start")
    if kind == "daily":
        site.inside(keep_up, 1)
    else:
        stop(server)
        assert kept(site, kind) == []  # a new database has nothing to lose
        assert site.command("migrate", "site", "zero").returncode == 0
        server = site.serve(port=port)
        assert len(kept(site, kind)) == 2
    assert ana.move("resign")["winner"] == 1
    stop(server)

    restore(site, kept(site, kind)[-1])
    site.serve(port=port)
    assert {**ana.view(), "now": 0} == {**before, "now": 0}
    assert bia.move("resign")["winner"] == 0
    site.audit()


def test_a_running_site_makes_one_by_itself_that_only_its_owner_can_read(own_site):
    own_site.serve()
    wait_for(lambda: kept(own_site, "daily"), 90)
    [backup] = kept(own_site, "daily")
    assert backup.stat().st_mode & 0o077 == 0


def test_the_set_number_is_kept_and_a_failure_removes_none(own_site):
    assert own_site.command("migrate").returncode == 0
    made = []
    for day in (0, 0, 1, 2):
        assert own_site.inside(keep_up, day) is None
        made += set(kept(own_site, "daily")) - set(made)
    assert len(made) == 3
    assert kept(own_site, "daily") == made[1:]
    (own_site.folder / "data/backups/daily.part").mkdir()
    assert own_site.inside(keep_up, 3) == "Is a directory"
    assert kept(own_site, "daily") == made[1:]


def test_nothing_is_migrated_if_no_backup_can_be_made(own_site):
    assert own_site.command("migrate", "accounts", "0001").returncode == 0
    (own_site.folder / "data/backups").touch()
    done = own_site.command("migrate")
    assert done.returncode == 1
    assert "Nothing was upgraded, since no backup can be written" in done.stderr
    with closing(sqlite3.connect(own_site.folder / "data/uno.sqlite3")) as database:
        assert database.execute("SELECT name FROM django_migrations WHERE app = 'games'").fetchall() == []


def test_the_command_prints_the_sites_version(own_site):
    assert own_site.command("--version").stdout.strip() == version("unosite")
