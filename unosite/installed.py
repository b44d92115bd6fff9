"""A site that `unosite install` has set up on a server: where its parts are, and running commands as its user."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from dotenv import dotenv_values

USER = SERVICE = "uno"
DATA_DIR = Path("/var/lib/uno")
SETTINGS = Path("/etc/uno/settings.env")

PROGRAM = Path(sys.prefix)  # the virtual environment
COMMAND = PROGRAM / "bin/unosite"
# Only this copy of the program has the link, so a clone on the same machine never meets the real site.
LINK_TO_SETTINGS = PROGRAM / "settings.env"


def variables() -> dict[str, str]:
    with LINK_TO_SETTINGS.open(encoding="utf-8-sig") as file:
        return {name: value or "" for name, value in dotenv_values(stream=file, interpolate=False).items()}


def enter() -> None:
    """Takes the site's settings and its user, so that `sudo unosite` leaves no file that the site cannot open."""
    if not LINK_TO_SETTINGS.is_symlink():
        return
    try:
        os.environ.update(variables() | dict(os.environ))
    except PermissionError:
        raise ImproperlyConfigured("This site is installed as a service, so run its commands with sudo.") from None
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"Cannot read {LINK_TO_SETTINGS.readlink()}: {error}") from None
    if os.geteuid() == 0:
        import pwd  # Windows has none

        user = pwd.getpwnam(USER)
        os.environ["HOME"] = str(own_folder(Path(os.environ.get("UNO_DATA_DIR") or DATA_DIR)))
        os.initgroups(USER, user.pw_gid)
        os.setegid(user.pw_gid)
        os.seteuid(user.pw_uid)  # and not for good, since `backup` and `restore` open one file of root's choosing


def own_folder(folder: Path) -> Path:
    if not folder.exists():
        folder.mkdir(mode=0o700)
        shutil.chown(folder, USER, USER)
    return folder


def need_root(*, is_installed: bool = True) -> None:
    if os.name != "posix" or os.geteuid() != 0:
        raise CommandError("Run this with sudo, on a Debian or Ubuntu server.")
    if is_installed and not LINK_TO_SETTINGS.is_symlink():
        raise CommandError(
            "This is for a site that `unosite install` has set up. docs/upgrading.md has the other ways."
        )
    os.umask(0o022)  # the site's user must be able to read the program


def run(*command: str | Path, as_the_site: bool = False) -> None:
    sys.stdout.flush()
    try:
        if as_the_site:
            variables = {**os.environ, "HOME": str(DATA_DIR)}
            subprocess.run(command, check=True, user=USER, group=USER, extra_groups=[], cwd="/", env=variables)
        else:
            subprocess.run(command, check=True)
    except (subprocess.CalledProcessError, OSError) as error:
        why = error.strerror if isinstance(error, OSError) else "see above"
        raise CommandError(f"`{' '.join(map(str, command))}` failed: {why}.") from None


def start_and_check() -> None:
    run("systemctl", "restart", SERVICE)
    subprocess.run([COMMAND, "checkup", "--wait", "90"], check=False)  # what it finds is advice, and undoes nothing
