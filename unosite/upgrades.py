"""Upgrading an installed site, and going back. The program as it was is kept beside it, with the name of its backup."""

import shutil
import signal
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from django.core.management import CommandError

from unosite import installed
from unosite.installed import COMMAND, PROGRAM, SERVICE, run

PREVIOUS, SPARE = (PROGRAM.with_name(f"{PROGRAM.name}.{ending}") for ending in ("previous", "spare"))
NOTE = "backup-before-upgrade"
PIP = (PROGRAM / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check")


def upgrade(package: str) -> bool:
    """Says whether the package was a new one. If any step fails, the site starts again as it was."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # a lost connection must not leave it half done
    folder = installed.own_folder(Path(installed.variables()["UNO_DATA_DIR"])) / "backups"
    backup = installed.own_folder(folder) / f"before-upgrade-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    shutil.rmtree(SPARE, ignore_errors=True)
    shutil.copytree(PROGRAM, SPARE, symlinks=True)
    (SPARE / NOTE).write_text(str(backup))
    run("systemctl", "stop", SERVICE)
    try:
        run(COMMAND, "backup", backup, as_the_site=True)
        run(*PIP, "uninstall", "--yes", "unosite")  # or pip would skip a package that has the same version
        run(*PIP, "install", package)
        run(COMMAND, "check", as_the_site=True)
    except BaseException:
        _return_to(SPARE)
        run("systemctl", "start", SERVICE)
        raise
    if _contents(SPARE) == _contents(PROGRAM):  # the way back stays that of the last real upgrade
        shutil.rmtree(SPARE)
        return False
    shutil.rmtree(PREVIOUS, ignore_errors=True)
    SPARE.rename(PREVIOUS)
    try:
        run(COMMAND, "migrate", "--verbosity", "0", as_the_site=True)
    except CommandError:
        roll_back()
        run("systemctl", "start", SERVICE)
        raise
    return True


def backup_to_go_back_to() -> Path:
    if not PREVIOUS.exists():
        raise CommandError("There is no upgrade to go back from.")
    if not (backup := Path((PREVIOUS / NOTE).read_text())).exists():
        raise CommandError(f"{backup} is gone, since such a backup is kept for 30 days.")
    return backup


def roll_back() -> None:
    """The new version restores, since it knows both versions' tables. The site is left stopped."""
    backup = backup_to_go_back_to()
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    run("systemctl", "stop", SERVICE)
    try:
        run(COMMAND, "restore", "--replace", "--no-audit", backup, as_the_site=True)
    except CommandError:
        run("systemctl", "start", SERVICE)
        raise
    _return_to(PREVIOUS)


def _return_to(copy: Path) -> None:
    left = PROGRAM.rename(PROGRAM.with_name(f"{PROGRAM.name}.{datetime.now(UTC):%H%M%S}"))
    copy.rename(PROGRAM)
    (PROGRAM / NOTE).unlink()
    shutil.rmtree(left)


def _contents(program: Path) -> set[str]:
    """Its own files' hashes, as pip has recorded them."""
    [record] = program.glob("lib/*/site-packages/unosite-*.dist-info/RECORD")
    return {line for line in record.read_text().splitlines() if line.startswith(("games/", "unosite/"))}


def version() -> str:
    return subprocess.run([COMMAND, "--version"], capture_output=True, text=True, check=True).stdout.strip()
