"""A site made of real processes, started by the commands that a person would type."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import httpx
from django.db import connection

from games.infra.process import collect_less_often
from tests.support import rigging
from tests.support.players import Player
from tests.support.services import free_port, is_a_setting, is_listening, wait_for

BIN = Path(sys.executable).parent


@cache
def _migrated_database():
    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.command("migrate", check=True, timeout=180)
        return (site.folder / "data/uno.sqlite3").read_bytes()


class Site:
    migrates_itself = False  # otherwise a first start on SQLite is spared that, which is most of its time

    def __init__(self, folder, **variables):
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if not is_a_setting(name)}
        self.environment = {**inherited, "UNO_DATA_DIR": str(folder / "data"), "UNO_RATE_LIMITS": "off", **variables}
        self.processes, self.urls = [], []
        self._numbers = itertools.count(1)
        self._inside = None
        self._http = httpx.Client(timeout=20, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._http.close()
        self.leave()
        for process in self.processes:
            process.send_signal(signal.SIGTERM)
        for process in self.processes:
            try:
                process.wait(15)
            finally:
                process.kill()

    @property
    def url(self):
        return self.urls[0]

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def is_ready(self):
        return self._http.get(f"{self.url}/readyz").status_code == 200

    def start(self, program, *arguments):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [BIN / program, *arguments], env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def begin(self):
        """With a migrated database, if it is on SQLite."""
        database = Path(self.environment["UNO_DATA_DIR"], "uno.sqlite3")
        if not (self.migrates_itself or self.environment.get("DATABASE_URL") or database.exists()):
            database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            database.write_bytes(_migrated_database())

    def serve(self, *arguments, port=None):
        port = port or free_port()
        self.begin()
        server = self.start("unosite", "serve", "--port", str(port), *arguments)
        wait_for(lambda: server.poll() is not None or is_listening(port), 180)  # beside a busy browser test
        assert server.poll() is None, self.log
        self.urls.append(f"http://127.0.0.1:{port}")
        assert self._http.get(f"{self.urls[-1]}/healthz").status_code == 200
        return server

    def command(self, *arguments, timeout=60, **options):
        command = [BIN / "unosite", *arguments]
        return subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=timeout, **options
        )

    def audit(self):
        done = self.command("audit")
        assert done.returncode == 0, done.stdout + done.stderr

    def inside(self, function, *arguments, **keywords):
        """Call a function in a process that has this site's settings and database."""
        self._inside = self._inside or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _become, [self.environment]
        )
        return self._inside.submit(_call, function, arguments, keywords).result()

    def leave(self):
        """Ends that process, with the keys that it has read."""
        if self._inside:
            self._inside.shutdown()
        self._inside = None

    def players(self, *names):
        """New users, spread over the site's servers. A number keeps their names apart from other tests'."""
        number = next(self._numbers)
        return [
            Player(self._sender(url), *self.inside(rigging.new_account, f"{name}{number}"), url=url)
            for name, url in zip(names, itertools.cycle(self.urls))
        ]

    def player(self, name, token, url=None):
        return Player(self._sender(url or self.url), name, token, None, url=url or self.url)

    def table(self, players, *hands, **layout):
        game_id = self.inside(rigging.rig, [player.name for player in players], hands, **layout)
        for player in players:
            player.game_id = game_id
        return game_id

    def _sender(self, url):
        return lambda method, path, body, headers: self._http.request(method, url + path, content=body, headers=headers)


def _become(environment):
    collect_less_often()
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="unosite.settings")
    django.setup()


def _call(function, arguments, keywords):
    try:
        return function(*arguments, **keywords)
    finally:
        connection.close()


def stop(server):
    server.terminate()
    server.wait()
