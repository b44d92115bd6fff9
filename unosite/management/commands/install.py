import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from dotenv import set_key

from unosite import environment, installed

UNIT_FILE = Path(f"/etc/systemd/system/{installed.SERVICE}.service")
CADDYFILE, SITE_IN_CADDY = Path("/etc/caddy/Caddyfile"), Path("/etc/caddy/uno.caddy")
ON_THE_PATH = Path("/usr/local/bin/unosite")

UNIT = """\
# Written by `unosite install`. The site's settings are in {settings}.
[Unit]
Description=UNO
After=network-online.target postgresql.service redis-server.service
Wants=network-online.target
StartLimitIntervalSec=0

[Service]
User={user}
Group={user}
EnvironmentFile={settings}
ExecStart="{command}" serve --port {port}
Restart=always
RestartSec=5
StateDirectory={data_dir.name}
StateDirectoryMode=0700
UMask=0077
NoNewPrivileges=yes
PrivateTmp=yes
ProtectSystem=full
ProtectHome=read-only

[Install]
WantedBy=multi-user.target
"""
SITE = """\
# Written by `unosite install`. Caddy gets and renews the certificate, and passes sockets through.
{url} {{
\treverse_proxy 127.0.0.1:{port} {{
\t\tlb_try_duration 5s
\t}}
}}
"""
SETTINGS = """\
# The site's settings. Keep each value in single quotes. After a change: sudo systemctl restart {service}
UNO_SITE_URL='{url}'
UNO_TRUST_PROXY='on'
UNO_DATA_DIR='{data_dir}'

# To send each day's backup off this machine, fill these in and remove each #.
#UNO_BACKUP_URL='s3://bucket/uno'
#AWS_ENDPOINT_URL=''
#AWS_DEFAULT_REGION=''
#AWS_ACCESS_KEY_ID=''
#AWS_SECRET_ACCESS_KEY=''
"""


class Command(BaseCommand):
    help = "Sets the site up on a Debian or Ubuntu server: a user, a service that starts at boot, and HTTPS by Caddy."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", metavar="DOMAIN", help="such as uno.example.org")
        parser.add_argument("--port", type=int, help="on which Caddy reaches the site: 8000, or the one given before")
        parser.add_argument("--into", metavar="FOLDER", type=Path, help="only write the files, under that folder")

    def handle(self, *args: Any, domain: str, port: int | None, into: Path | None, **options: Any) -> None:
        if port is not None and not 1024 <= port <= 65535:
            raise CommandError("--port must be from 1024 to 65535.")
        try:
            url = environment.origin_of(domain.strip(), "DOMAIN")
            if not into:
                self.prepare()
            for file in write_files(into or Path("/"), url, port):
                self.stdout.write(f"Wrote {file}")
            if not into:
                self.start()
        except (ImproperlyConfigured, OSError) as error:
            raise CommandError(error) from None

    def prepare(self) -> None:
        installed.need_root(is_installed=False)
        if not shutil.which("caddy"):
            raise CommandError("Caddy is missing. Run: sudo apt install caddy")
        if not Path("/run/systemd/system").is_dir():
            raise CommandError("This machine does not run systemd. `--into FOLDER` shows the files, to adapt.")
        advice = "Install the site in /opt/uno, as docs/deploying.md says."
        if sys.prefix == sys.base_prefix:
            raise CommandError(f"The site needs a virtual environment of its own. {advice}")
        if subprocess.run(["id", installed.USER], capture_output=True, check=False).returncode:
            home, shell = f"--home-dir={installed.DATA_DIR}", "--shell=/usr/sbin/nologin"
            installed.run("useradd", "--system", "--user-group", home, shell, installed.USER)
        try:
            installed.run(installed.PROGRAM / "bin/python", "-c", "import unosite.command", as_the_site=True)
        except CommandError:
            raise CommandError(f"The site's own user cannot run {installed.COMMAND}. {advice}") from None

    def start(self) -> None:
        shutil.chown(installed.SETTINGS, "root", installed.USER)
        for link, target in ((installed.LINK_TO_SETTINGS, installed.SETTINGS), (ON_THE_PATH, installed.COMMAND)):
            if link != target:
                link.unlink(missing_ok=True)
                link.symlink_to(target)
        installed.run("systemctl", "daemon-reload")
        installed.run("systemctl", "enable", "--quiet", installed.SERVICE, "caddy")
        installed.run("systemctl", "reload-or-restart", "caddy")
        self.stdout.write("The site is starting, and Caddy is getting its certificate.")
        installed.start_and_check()


def write_files(root: Path, url: str, port: int | None) -> list[Path]:
    """A host's own settings and other sites are kept, so it can be run again, as for a new domain."""
    files = [root / file.relative_to("/") for file in (UNIT_FILE, installed.SETTINGS, SITE_IN_CADDY, CADDYFILE)]
    unit, settings, site, caddyfile = files
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
    port = port or _port_in(unit)
    places = {"settings": installed.SETTINGS, "data_dir": installed.DATA_DIR, "command": installed.COMMAND}
    values = {"url": url, "port": port, "user": installed.USER, "service": installed.SERVICE, **places}
    _add_to_caddy(caddyfile, site, SITE.format(**values))
    unit.write_text(UNIT.format(**values))
    if settings.exists():
        set_key(settings, "UNO_SITE_URL", url)
    else:
        settings.write_text(SETTINGS.format(**values))
    settings.chmod(0o640)
    return files


def _port_in(unit: Path) -> int:
    found = re.search(r"--port (\d+)", unit.read_text()) if unit.exists() else None
    return int(found[1]) if found else 8000


def _add_to_caddy(caddyfile: Path, site: Path, text: str) -> None:
    """Files that Caddy refuses would stop its other sites at the next boot, so they are put back."""
    before = {file: file.read_bytes() if file.exists() else b"" for file in (caddyfile, site)}
    site.write_text(text)
    if (line := f"import {site.name}".encode()) not in before[caddyfile].splitlines():
        caddyfile.write_bytes(b"%s\n%s\n" % (before[caddyfile], line))
    if shutil.which("caddy"):
        tried = subprocess.run(["caddy", "adapt", "--config", caddyfile], capture_output=True, text=True, check=False)
        if tried.returncode:
            for file, content in before.items():
                file.write_bytes(content)
            raise CommandError(f"Caddy refuses {caddyfile} with this site in it: {tried.stderr.strip()}")
