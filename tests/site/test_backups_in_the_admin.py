import io
import shutil
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from games.models import AuditEntry, Game
from games.site import checkup
from games.site.backups import local
from tests.support.rigging import give_password, rig

pytestmark = pytest.mark.django_db(transaction=True)

DOWNLOAD, PASSWORD = "/admin/site/thissite/backup/", "tapa no monte"


@pytest.fixture
def host(host, settings, tmp_path, monkeypatch):
    from games.accounts.models import User

    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(local, "_failed_at", {})
    give_password("Dona", PASSWORD)
    host.browser.force_login(User.objects.get(username="Dona"))
    return host


def test_a_download_takes_the_password_each_time_and_is_audited(host, settings, monkeypatch):
    entries = []
    monkeypatch.setattr(AuditEntry, "save", lambda entry, **how: entries.append(entry))  # no test can clear that table
    local.keep_up()
    assert "every hand" in host.browser.get(DOWNLOAD).text
    for choice in ("now", local.todays().name):
        assert "Incorrect password" in host.browser.post(DOWNLOAD, {"backup": choice, "password": "wrong"}).text
        answer = host.browser.post(DOWNLOAD, {"backup": choice, "password": PASSWORD}, HTTP_ACCEPT_ENCODING="gzip")
        content = b"".join(answer.streaming_content)
        assert (int(answer["Content-Length"]), "no-store" in answer["Cache-Control"]) == (len(content), True)
        assert zipfile.ZipFile(io.BytesIO(content)).read("secret-key").decode() == settings.SECRET_KEY
    assert [(entry.action, entry.reason[:6]) for entry in entries] == [("download", "uno-20"), ("download", "daily-")]
    assert list(local.folder().iterdir()) == [local.todays()]


def test_only_a_backup_can_be_downloaded_and_only_by_a_superuser(host, mod):
    assert "no longer kept" in host.browser.post(DOWNLOAD, {"backup": "../secret-key", "password": PASSWORD}).text
    assert mod.browser.post(DOWNLOAD, {"backup": "now", "password": PASSWORD}).status_code == 403


def test_the_page_says_where_the_last_copy_went_and_when_that_fails(host, settings, tmp_path, clock):
    assert "No copy leaves this machine" in host.page()
    settings.BACKUP_URL = str(away := tmp_path / "away")
    assert f"No copy has been sent to {away} yet." in host.page()
    local.keep_up()
    assert f"A copy last went to {away} on March 4, 2030, 12:00, but that is on the site’s own disk." in host.page()
    settings.BACKUP_URL = "s3://club/uno"  # which is only shown
    assert "The last copy left this machine on March 4, 2030, 12:00, for s3://club/uno." in host.page()

    settings.BACKUP_URL = str(away)
    shutil.rmtree(away)
    away.touch()
    clock.skip(86_400)
    local.keep_up()
    assert "Sending backups away is failing: [Errno 17] File exists" in host.browser.get("/admin/").text
    settings.BACKUP_URL = ""
    local.keep_up()
    assert "is failing" not in host.browser.get("/admin/").text


def test_the_checkup_lets_a_host_take_over_the_backups_of_postgresql_only(settings):
    settings.BACKUPS_KEPT = 0
    verdict = "note" if connection.vendor == "postgresql" else "mend"
    assert [each.verdict for each in checkup.backups()] == [verdict]


@pytest.mark.parametrize(
    ("hour", "paces", "is_made"),
    [(5, ("live", "live"), False), (6, ("live", "live"), True), (0, ("live", "days"), True)],
)
def test_the_daily_one_waits_while_the_site_is_busy_but_not_for_ever(host, monkeypatch, hour, paces, is_made):
    monkeypatch.setattr(local, "A_BUSY_SITE", 2)
    games = [rig(["Dona"], ["red-1 red-2", "red-3 red-4"], pace=pace) for pace in paces]
    with time_machine.travel((timezone.now() + timedelta(days=1)).replace(hour=hour, minute=30)):
        local.keep_up()
        assert local.todays().exists() == is_made
        Game.objects.filter(pk=games[0]).update(status=Game.Status.PAUSED)
        local.keep_up()
        assert local.todays().exists()
