"""The contenders, each on a fresh database, and the Node program that drives them."""

import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.services import Redis, free_port, is_listening, wait_for
from tests.support.sites import Site

NODE = Path(__file__).parent / "node"


@dataclass
class Server:
    kind: str
    urls: list
    pids: dict
    site: Site | None = None
    tokens: list = field(default_factory=list)

    def drive(self, scenario, **settings):
        if self.site:
            wanted = 4 * (settings["tables"] + settings.get("warmup_tables", 0))
            names = [f"player{number}" for number in range(wanted)]
            self.tokens = self.site.command("token", "--create", *names, check=True).stdout.split()
        settings |= {"server": self.kind, "urls": self.urls, "pids": self.pids, "tokens": self.tokens}
        command = ["node", NODE / "load.js", scenario]
        done = subprocess.run(command, input=json.dumps(settings), stdout=subprocess.PIPE, text=True, check=True)
        return json.loads(done.stdout)


@contextmanager
def boardgame(postgres):
    port = free_port()
    environment = {**os.environ, "PORT": str(port), "DATABASE_URL": postgres.new_database()}
    with subprocess.Popen(["node", NODE / "boardgame-server.js"], env=environment, stdout=subprocess.DEVNULL) as node:
        try:
            wait_for(lambda: is_listening(port))
            yield Server("boardgame", [f"http://127.0.0.1:{port}"], {"server": [node.pid], "postgres": [postgres.pid]})
        finally:
            node.kill()


@contextmanager
def site_on(**variables):
    with tempfile.TemporaryDirectory(prefix="uno-bench-") as folder, Site(Path(folder), **variables) as site:
        yield site
        assert not site.processes or "Traceback" not in site.log, site.log


@contextmanager
def uno(postgres=None, *, database=None, redis=False):
    """One process; or, with Redis, the web process, worker and beat of `docs/deploying.md`."""
    with ExitStack() as stack:
        variables, pids = {}, {}
        if postgres:
            variables["DATABASE_URL"], pids["postgres"] = database or postgres.new_database(), [postgres.pid]
        if redis:
            broker = stack.enter_context(Redis())
            variables["REDIS_URL"], pids["redis"] = broker.url, [broker.process.pid]
        site = stack.enter_context(site_on(**variables))
        if not redis:
            site.serve()
        else:
            site.serve("--no-worker")
            site.start("celery", "-A", "unosite", "worker")
            site.start("celery", "-A", "unosite", "beat")
            wait_for(lambda: site.is_ready, 60)
        yield Server("uno", site.urls, {"server": [process.pid for process in site.processes], **pids}, site)
