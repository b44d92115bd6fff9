"""The files that `unosite install` writes, under systemd's own check and a real Caddy, and `unosite checkup`."""

import shlex
import subprocess
from types import SimpleNamespace

import pytest
from dotenv import dotenv_values

from tests.support.mail import MailServer
from tests.support.services import LOCAL_ONLY, free_port, is_listening, needs, wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow


def install(folder, domain, port=None):
    needs("caddy", "Caddy")
    return Site(folder).command("install", domain, *(["--port", str(port)] if port else []), "--into", folder)


def test_systemd_takes_the_unit_and_a_second_run_keeps_the_hosts_own_lines(tmp_path):
    (caddyfile := tmp_path / "etc/caddy/Caddyfile").parent.mkdir(parents=True)
    caddyfile.write_text(":80 {\n\tfile_server\n}")
    assert install(tmp_path, "uno.example.org", 8123).returncode == 0
    unit, settings = tmp_path / "etc/systemd/system/uno.service", tmp_path / "etc/uno/settings.env"
    verdict = subprocess.run([needs("systemd-analyze", "systemd"), "verify", unit], capture_output=True, text=True)
    assert (verdict.returncode, "uno.service" in verdict.stderr) == (0, False), verdict.stderr
    assert {"User=uno", "Restart=always", "WantedBy=multi-user.target"} <= set(unit.read_text().splitlines())

    settings.write_text(settings.read_text() + "UNO_SITE_NAME='Clube # 1'\n")
    assert install(tmp_path, "HTTPS://Família.example.org/").returncode == 0
    assert dotenv_values(settings) == {
        "UNO_SITE_URL": "https://xn--famlia-5va.example.org",
        "UNO_TRUST_PROXY": "on",
        "UNO_DATA_DIR": "/var/lib/uno",
        "UNO_SITE_NAME": "Clube # 1",
    }
    assert "serve --port 8123" in unit.read_text()
    assert "127.0.0.1:8123" in (tmp_path / "etc/caddy/uno.caddy").read_text()
    assert settings.stat().st_mode & 0o007 == 0
    assert caddyfile.read_text() == ":80 {\n\tfile_server\n}\nimport uno.caddy\n"
    assert not (tmp_path / "data").exists()


def test_a_domain_that_is_wrong_or_taken_is_refused(tmp_path):
    assert "DOMAIN must be a host with no path" in install(tmp_path, "example.org/uno").stderr
    assert "DOMAIN must be a host" in install(tmp_path, "example.org {\n}").stderr
    (caddyfile := tmp_path / "etc/caddy/Caddyfile").parent.mkdir(parents=True)
    caddyfile.write_text(theirs := "https://uno.example.org {\n\tfile_server\n}\n")
    assert "ambiguous site definition" in install(tmp_path, "uno.example.org").stderr
    assert caddyfile.read_text() == theirs


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The unit's command with its settings, as this user and with this test's folders."""
    folder, port, public_port, mail = tmp_path_factory.mktemp("installed"), free_port(), free_port(), MailServer()
    assert install(folder, f"https://localhost:{public_port}", port).returncode == 0
    variables = dotenv_values(folder / "etc/uno/settings.env") | {
        "UNO_DATA_DIR": str(folder / "data"),
        "UNO_BACKUP_URL": str(folder / "away"),
        "EMAIL_URL": f"smtp://127.0.0.1:{mail.port}",
        "SSL_CERT_FILE": str(folder / "caddy/pki/authorities/local/root.crt"),
    }
    with Site(folder, XDG_DATA_HOME=str(folder), XDG_CONFIG_HOME=str(folder), **variables) as site:
        site.begin()
        unit = (folder / "etc/systemd/system/uno.service").read_text()
        site.start(*shlex.split(unit.partition("ExecStart=")[2].partition("\n")[0]))
        wait_for(lambda: is_listening(port), 90)
        yield SimpleNamespace(site=site, port=port, public_port=public_port, mail=mail)
    assert "Traceback" not in site.log, site.log


def checkup(installed, *arguments, spoil=("", ""), **variables):
    """Behind a Caddy that has the written file, but for one replacement."""
    site = installed.site
    (file := site.folder / "Caddyfile").write_text(
        LOCAL_ONLY + (site.folder / "etc/caddy/uno.caddy").read_text().replace(*spoil)
    )
    caddy = site.start(needs("caddy", "Caddy"), "run", "--config", file)
    try:
        wait_for(
            lambda: is_listening(installed.public_port) and list(site.folder.glob("caddy/certificates/*/*/*.json"))
        )
        done = Site(site.folder, **site.environment | variables).command("checkup", *arguments, timeout=120)
    finally:
        caddy.kill()
        caddy.wait()
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, " ".join(done.stdout.split())


def test_the_checkup_leads_from_a_first_start_to_a_sound_site(installed):
    site = installed.site
    status, said = checkup(installed, "--mail-to", "ines@example.org")
    assert status == 1
    assert "MEND Mail is failing:" in said
    assert f"open this link within an hour: https://localhost:{installed.public_port}/first-start/" in said

    site.command("createsuperuser", "--noinput", "--username", "Ines", "--email", "ines@example.org", check=True)
    site.command("backup", check=True)
    installed.mail.start()
    try:
        status, said = checkup(installed, "--mail-to", "ines@example.org", "--wait", "60")
    finally:
        installed.mail.stop()
    assert (status, said.count("OK "), "on the site's own disk" in said) == (0, 6, True), said
    assert len(installed.mail.messages) == 1


LAST_LINE = "lb_try_duration 5s"


@pytest.mark.parametrize(
    ("spoil", "variables", "advice"),
    [
        ((LAST_LINE, "header_up X-Forwarded-Proto http"), {}, "Have the proxy set X-Forwarded-Proto"),
        ((LAST_LINE, "header_up X-Forwarded-For {header.X-Forwarded-For}"), {}, "A visitor can claim any address"),
        ((LAST_LINE, "header_up Host {upstream_hostport}"), {}, "The proxy changes the Host header"),
        ((LAST_LINE, "header_up -Upgrade"), {}, "Have the proxy pass WebSockets on"),
        (("\treverse_proxy", "\trespond 502\n\treverse_proxy"), {}, "the site or its database is down"),
        (("", ""), {"UNO_SECRET_KEY": "another" * 10}, "answers 404, and is not this site"),
        (("", ""), {"SSL_CERT_FILE": "/dev/null"}, "localhost has no good certificate"),
        (("", ""), {"UNO_BACKUP_URL": ""}, "If this machine is lost, its backups are too"),
    ],
)
def test_the_checkup_names_what_to_mend(installed, spoil, variables, advice):
    status, said = checkup(installed, spoil=spoil, **variables)
    assert (status, advice in said) == (1, True), said


def test_the_checkup_says_when_nothing_answers(installed):
    assert "MEND  Nothing answers at https://localhost" in installed.site.command("checkup").stdout
