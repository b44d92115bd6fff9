"""`unosite restore`, on real sites of both kinds."""

import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest

from tests.support.backups import all_that_is_stored, rows_in
from tests.support.services import free_port
from tests.support.sites import Site, stop

pytestmark = pytest.mark.slow

KEYS = ("secret-key", "push-key")
REVISION = "0f8fad5b-d9cb-469f-a165-70867728950e"


def leave_awkward_rows():
    """Returns the id of the newest account, which is gone."""
    from games.accounts.mail_account import MailAccount
    from games.accounts.models import User
    from games.accounts.site_settings import SiteSettings

    MailAccount.objects.create(pk=1, host="127.0.0.1", port=25, password="a key", revision=REVISION)
    SiteSettings.objects.create(pk=1, name="\\N\t“Zé” 🃏 %s", house_rules="a\r\n\\.\nb", announcement_ends="2031-02-03")
    for name, microsecond in (("Whole", 0), ("Tenth", 100_000)):
        User.objects.create(username=name, date_joined=datetime(2030, 3, 4, 12, 0, 0, microsecond, UTC))
    gone = User.objects.create(username="Gone").pk
    User.objects.filter(pk=gone).delete()
    return gone


def use_it():
    from django.db import Error, transaction

    from games.accounts.mail_account import MailAccount
    from games.accounts.models import User
    from games.models import AuditEntry

    assert MailAccount.objects.filter(revision=REVISION).exists()
    times = [datetime(2030, 3, 4, 12, 0, 0, microsecond, UTC) for microsecond in (0, 100_000)]
    entry = AuditEntry.objects.create(at=times[0], moderator_id=1, action="warn")
    with pytest.raises(Error, match="the audit log cannot be changed"), transaction.atomic():
        entry.delete()
    return User.objects.create(username="Next").pk, User.objects.filter(date_joined__in=times).count()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(folder := tmp_path_factory.mktemp("demo")) as site:
        site.begin()
        site.command("demo", check=True, timeout=300)
        gone = site.inside(leave_awkward_rows)
        site.command("backup", "demo.zip", check=True)
        return SimpleNamespace(zip=folder / "demo.zip", gone=gone, stored=site.inside(all_that_is_stored), site=site)


@pytest.fixture
def new_site(tmp_path, request):
    with ExitStack() as sites:

        def make(database="sqlite", **variables):
            (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
            url = request.getfixturevalue("postgres").new_database() if database == "postgres" else ""
            return sites.enter_context(Site(folder, DATABASE_URL=url, **variables))

        yield make


def keys_of(site):
    return [(site.folder / "data" / name).read_text() for name in KEYS]


def restore(site, *arguments):
    done = site.command("restore", *arguments, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refusal(site, *arguments):
    done = site.command("restore", *arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stdout + done.stderr
    return done.stderr


def test_a_site_goes_to_postgresql_and_back_whole(demo, new_site):
    migrated, there, back = new_site("postgres"), new_site("postgres"), new_site()
    assert restore(there, demo.zip).endswith("All match their snapshots.\n")
    stored = there.inside(all_that_is_stored)
    assert rows_in(stored) == rows_in(demo.stored)
    migrated.command("migrate", check=True, timeout=180)
    shapes = {table: each["shape"] for table, each in migrated.inside(all_that_is_stored).items()}
    assert {table: each["shape"] for table, each in stored.items()} == shapes

    assert "must end in .zip" in there.command("backup", "there.sqlite3").stderr
    there.command("backup", "there.zip", check=True)
    restore(back, there.folder / "there.zip", "--no-audit")
    assert back.inside(all_that_is_stored) == demo.stored
    for site in (there, back):
        assert keys_of(site) == keys_of(demo.site)
        assert site.inside(use_it) == (demo.gone + 1, 2)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_it_replaces_only_a_stopped_site_when_told_to_and_that_can_be_undone(demo, new_site, database):
    site, port = new_site(database), free_port()
    server = site.serve(port=port)
    ana, bia = site.players("Ana", "Bia")
    ana.open_table(bia, turn_seconds=600)
    before = ana.post("start")
    assert "the site is running" in refusal(site, demo.zip, "--replace")
    server.kill()  # which on SQLite leaves the game in the -wal
    server.wait()
    site.leave()
    assert "Add --replace" in refusal(site, demo.zip)
    said = restore(site, demo.zip, "--replace", "--no-audit")
    assert keys_of(site) == keys_of(demo.site)

    [former] = (site.folder / "data/backups").glob("before-restore-*.zip")
    assert str(former) in said
    restore(site, former, "--replace")
    server = site.serve(port=port)
    assert httpx.get(f"{site.url}/settings/", cookies={"sessionid": ana.cookie}, trust_env=False).status_code == 200
    assert ana.view()["hand"] == before["hand"]
    assert bia.move("resign")["winner"] == 0
    stop(server)


KILLED_AT = """
import os, sys
from unosite.command import main
event, name = sys.argv.pop(1), sys.argv.pop(1)
sys.addaudithook(lambda what, details: what == event and name in str(details) and os._exit(9))
main()
"""
WHAT_IS_THERE = "from django.conf import settings as s; print(User.objects.count(), s.SECRET_KEY, s.PUSH_SECRET)"


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_killed_between_any_two_of_its_last_steps_it_leaves_one_whole_site(demo, new_site, database):
    site = new_site(database)
    site.begin()
    site.command("token", "--create", "Ana", check=True, timeout=180)

    def after_a_kill(*moment):
        command = [sys.executable, "-c", KILLED_AT, *moment, "restore", demo.zip, "--replace"]
        assert subprocess.run(command, env=site.environment, stdout=subprocess.DEVNULL).returncode == 9
        return site.command("shell", "-v0", "-c", WHAT_IS_THERE, check=True).stdout.split()

    old, new = ["1", *keys_of(site)], [str(len(demo.stored["accounts_user"]["rows"])), *keys_of(demo.site)]
    assert after_a_kill("os.remove", ".restored-keys.json.") == old  # the keys wait, and the database is next
    assert after_a_kill("os.rename", ".push-key.") == new  # the database and one key are in place
    assert not (site.folder / "data/restored-keys.json").exists()


def repacked(file, changes, folder=""):
    """A member that is given as None is left out."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if content is not None:
                new.writestr(folder + name, content)
    return packed.getvalue()


def bare_copy(demo, file, *statements):
    file.write_bytes(zipfile.ZipFile(demo.zip).read("uno.sqlite3"))
    with closing(sqlite3.connect(file)) as database:
        database.executescript(";".join(statements))
    return file.read_bytes()


def test_a_bad_file_is_refused_with_its_cause_and_nothing_changes(demo, new_site):
    site = new_site()
    site.begin()
    site.command("token", "--create", "Ana", check=True)
    file, whole = site.folder / "file", demo.zip.read_bytes()
    bare, later = bare_copy(demo, file), json.dumps({"format": "uno-backup/1", "version": "10.0.0"})
    one_more = "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_later', '2040-01-01')"
    cases = [
        (b"", "it is empty"),
        (b"<html>Log in</html>", "not a backup of this site"),
        (whole[:-100], "damaged or cut short"),
        (whole[:5000] + b"x" * 50 + whole[5050:], "damaged or cut short"),
        (repacked(demo.zip, {"secret-key": None}), "no usable secret-key"),
        (repacked(demo.zip, {"backup.json": later}), "Upgrade first, to 10.0.0"),
        (bare[: len(bare) // 2], "its database is damaged"),
        (bare_copy(demo, file, one_more), "from a later version"),
    ]
    before = (site.folder / "data/uno.sqlite3").read_bytes(), keys_of(site)
    for content, cause in cases:
        file.write_bytes(content)
        assert cause in refusal(site, file, "--replace")
    assert "No such file" in refusal(site, "missing.zip", "--replace")
    site.environment["UNO_SECRET_KEY"] = "another" * 10
    assert "everyone would be logged out" in refusal(site, demo.zip, "--replace")
    assert ((site.folder / "data/uno.sqlite3").read_bytes(), keys_of(site)) == before
    assert list((site.folder / "data").glob(".*")) == []


def test_rows_that_postgresql_refuses_leave_the_old_site(demo, new_site):
    site = new_site("postgres")
    restore(site, demo.zip, "--no-audit")
    bare_copy(demo, file := site.folder / "file", "DELETE FROM accounts_user WHERE username = 'Caju'")
    assert "violates foreign key constraint" in refusal(site, file, "--replace")
    assert rows_in(site.inside(all_that_is_stored)) == rows_in(demo.stored)


def test_a_damaged_site_is_kept_as_it_lies_and_a_zip_may_have_been_packed_again(demo, new_site):
    site = new_site()
    (site.folder / "data").mkdir()
    (site.folder / "data/uno.sqlite3").write_bytes(garbage := b"garbage" * 1000)
    (file := site.folder / "again.zip").write_bytes(repacked(demo.zip, {".DS_Store": b"x"}, "demo 2/"))
    assert "Add --replace" in refusal(site, file)
    restore(site, file, "--replace", "--no-audit")
    [damaged] = (site.folder / "data/backups").iterdir()
    assert zipfile.ZipFile(damaged).read("uno.sqlite3") == garbage
    assert site.inside(all_that_is_stored) == demo.stored


def test_a_bare_copy_brings_its_wal_and_a_game_that_differs_is_named(demo, new_site):
    site = new_site()
    bare_copy(demo, live := site.folder / "live", "PRAGMA journal_mode = WAL")
    with closing(sqlite3.connect(live)) as database:
        database.executescript("DELETE FROM games_move WHERE game_id = 1 AND number > 3")
        for ending in ("", "-wal"):
            shutil.copy(f"{live}{ending}", site.folder / f"copy{ending}")
    done = site.command("restore", "copy")
    assert "That file has no keys" in done.stdout
    assert "Game 1: its log has" in done.stdout
    assert (done.returncode, "The site is restored and can be started, but: 1 of" in done.stderr) == (1, True)
