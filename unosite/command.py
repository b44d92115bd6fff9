"""The `unosite` command, which is `manage.py` by another name."""

import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from games.infra.process import collect_less_often


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would print its own
        print(version("unosite"))
        return
    collect_less_often()
    if sys.argv[1:2] in (["replay"], ["review"], ["puzzles"], ["simulate"], ["train"]):
        # They need no site, so they work whatever the environment holds, and create no data folder.
        os.environ.pop("DJANGO_SETTINGS_MODULE", None)
        load_command_class("games", sys.argv[1]).run_from_argv(sys.argv)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
    try:
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"unosite: {error}")
