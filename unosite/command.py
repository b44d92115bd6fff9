"""The `unosite` command, which is `manage.py` by another name."""

import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from games.infra.process import collect_less_often
from unosite import installed

# By app. They need no site, so they work whatever the environment holds, and create no data folder.
WITHOUT_A_SITE = {
    **dict.fromkeys(["replay", "review", "puzzles", "simulate", "train"], "games"),
    **dict.fromkeys(["install", "upgrade", "rollback"], "unosite"),
}


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would print its own
        print(version("unosite"))
        return
    collect_less_often()
    if app := WITHOUT_A_SITE.get("".join(sys.argv[1:2])):
        os.environ.pop("DJANGO_SETTINGS_MODULE", None)
        load_command_class(app, sys.argv[1]).run_from_argv(sys.argv)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
    try:
        installed.enter()
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"unosite: {error}")
