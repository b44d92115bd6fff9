"""Making backups and sending them away, on real sites."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from importlib.metadata import version

import httpx
import pytest

from tests.support.backups import keep_up
from tests.support.services import S3, free_port, wait_for
from tests.support.sites import Site, stop

pytestmark = pytest.mark.slow


def kept(site, kind):
    return sorted((site.folder / "data/backups").glob(f"{kind}-*"))


@pytest.fixture
def own_site(tmp_path):
    with Site(tmp_path, UNO_BACKUPS_KEPT="2") as site:
        site.begin()
        yield site


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with S3(tmp_path_factory.mktemp("s3")) as server:
        yield server


def test_a_running_site_makes_one_by_itself_that_only_its_owner_can_read(tmp_path, postgres):
    with Site(tmp_path, DATABASE_URL=postgres.new_database(), UNO_BACKUP_URL=str(tmp_path / "away")) as site:
        site.serve()
        [sent] = wait_for(lambda: list(tmp_path.glob("away/*.zip")), 120)
    [backup] = kept(site, "daily")
    assert (backup.stat().st_mode & 0o077, sent.stat().st_mode & 0o077) == (0, 0)
    assert sent.read_bytes() == backup.read_bytes()
    assert zipfile.ZipFile(sent).read("secret-key").decode() == (tmp_path / "data/secret-key").read_text()
    assert "Traceback" not in site.log


def test_the_set_number_is_kept_and_a_failure_removes_none(own_site):
    (folder := own_site.folder / "data/backups").mkdir()
    (folder / "daily-2020-01-01.sqlite3").touch()  # as 0.2.0 named them
    (folder / ".left-by-a-crash.part").mkdir()
    made = []
    for day in (0, 0, 1, 2):
        assert own_site.inside(keep_up, day) == {}
        made += set(folder.glob("daily-*.zip")) - set(made)
    assert (len(made), sorted(folder.iterdir())) == (3, made[1:])
    (lock := own_site.folder / "data/backing-up.lock").unlink()
    lock.mkdir()
    assert own_site.inside(keep_up, 3) == {"backup": "unable to open database file"}
    assert kept(own_site, "daily") == made[1:]
    lock.rmdir()
    assert own_site.inside(keep_up, 3.01) != {}
    assert own_site.inside(keep_up, 3.05) == {}


def test_keeping_none_spares_for_a_month_one_that_was_asked_for(tmp_path):
    with Site(tmp_path, UNO_BACKUPS_KEPT="0") as site:
        site.begin()
        site.command("backup", check=True)
        [asked_for] = kept(site, "daily")
        site.inside(keep_up, 29)
        assert kept(site, "daily") == [asked_for]
        site.inside(keep_up, 31)
        assert kept(site, "daily") == []


def test_the_empty_site_after_a_lost_database_harms_no_backup(own_site):
    own_site.command("token", "--create", "Ana", check=True)
    own_site.inside(keep_up)
    own_site.leave()
    [daily] = kept(own_site, "daily")
    content = daily.read_bytes()
    for file in own_site.folder.glob("data/uno.sqlite3*"):
        file.unlink()
    own_site.begin()
    own_site.inside(keep_up)
    own_site.leave()
    own_site.command("restore", daily, check=True)
    assert daily.read_bytes() == content


def test_nothing_is_migrated_if_no_backup_can_be_made(tmp_path):
    site = Site(tmp_path)
    assert site.command("migrate", "accounts", "0001").returncode == 0
    (site.folder / "data/backups").touch()
    done = site.command("migrate")
    assert done.returncode == 1
    assert "Nothing was upgraded, since no backup can be written" in done.stderr
    with closing(sqlite3.connect(site.folder / "data/uno.sqlite3")) as database:
        assert database.execute("SELECT name FROM django_migrations WHERE app = 'games'").fetchall() == []


def test_a_file_by_hand_replaces_none_and_its_ending_chooses_its_kind(own_site):
    for name in ("Cópia 1.ZIP", "bare.db"):
        assert own_site.command("backup", name).returncode == 0
        assert "File exists" in own_site.command("backup", name).stderr
        assert (own_site.folder / name).stat().st_mode & 0o077 == 0
    assert zipfile.ZipFile(own_site.folder / "Cópia 1.ZIP").testzip() is None
    assert (own_site.folder / "bare.db").read_bytes().startswith(b"SQLite format 3")
    assert "No such file or directory" in own_site.command("backup", "nowhere/a.zip").stderr
    assert sorted(file.name for file in own_site.folder.iterdir()) == ["Cópia 1.ZIP", "bare.db", "data"]


def test_a_site_whose_data_folder_is_lost_comes_back_from_the_bucket_with_its_players_logged_in(tmp_path, s3):
    port, place = free_port(), "s3://uno/our club"
    with Site(tmp_path, UNO_BACKUP_URL=f"{place}/", UNO_BACKUPS_KEPT="1", **s3.variables) as site:
        server = site.serve(port=port)
        ana, bia = site.players("Ana", "Bia")
        ana.open_table(bia, turn_seconds=600)
        before = ana.post("start")
        assert f"A copy was sent to {place}." in site.command("backup").stdout
        stop(server)
    *_, name = sent = s3.names("our club/")  # on a slow machine its worker has sent one too
    shutil.rmtree(tmp_path / "data")

    with Site(tmp_path, **site.environment) as site:
        assert site.command("migrate", timeout=180).returncode == 0  # as its service would
        assert site.inside(keep_up) == {}
        [of_the_empty_site] = set(s3.names("our club/")) - set(sent)
        older = [f"daily-2020-01-01{each[16:]}" for each in (name, of_the_empty_site)]
        for each in older:
            s3.client.put_object(Bucket="uno", Key=f"our club/{each}", Body=b"old")
        site.command("backup", check=True)
    assert {name, *older} & set(s3.names("our club/")) == {name, older[0]}  # a site removes only its own

    with Site(tmp_path, **site.environment) as site:
        listed = site.command("restore", place).stderr.splitlines()
        assert [line.endswith("empty site here)") for line in listed if f"  {place}/{name}  (" in line] == [False]
        assert listed[1].endswith("of the empty site here)")
        assert "Not Found" in site.command("restore", f"{place}/other.zip").stderr
        assert site.command("restore", f"{place}/{name}").stdout.endswith("1. All match their snapshots.\n")
        assert kept(site, "daily") == []
        site.serve(port=port)
        settings = httpx.get(f"{site.url}/settings/", cookies={"sessionid": ana.cookie}, trust_env=False)
        assert settings.status_code == 200
        assert site.player(ana.name, ana.token).get(f"/games/{ana.game_id}")["hand"] == before["hand"]


@pytest.mark.parametrize(
    ("wrong", "words"),
    [({"AWS_SECRET_ACCESS_KEY": "hunter2"}, "SignatureDoesNotMatch"), ({"AWS_ENDPOINT_URL": ""}, "Could not connect")],
)
def test_a_bucket_that_refuses_is_named_in_the_admin_and_the_backup_is_kept(tmp_path, s3, wrong, words):
    wrong = {name: value or f"http://127.0.0.1:{free_port()}" for name, value in wrong.items()}
    with Site(tmp_path, UNO_BACKUP_URL="s3://uno/refused", **s3.variables | wrong) as site:
        site.begin()
        [(service, error)] = site.inside(keep_up).items()
    assert (service, words in error, "hunter2" in error) == ("off_site", True, False), error
    assert (len(kept(site, "daily")), s3.names("refused/")) == (1, [])


def test_the_command_prints_the_sites_version(tmp_path):
    assert Site(tmp_path).command("--version").stdout.strip() == version("unosite")
