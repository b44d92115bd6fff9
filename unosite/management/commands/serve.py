import os
import signal
import socket
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from games.infra import faults, process
from games.infra.process import tune_the_interpreter
from games.management import SiteCommand
from games.site import background, first_start
from games.web import links
from unosite import environment

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Migrates, then serves pages, sockets and static files, with a Celery worker and beat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in others on your network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="leave deadlines to separate workers")

    def handle(self, *args: Any, host: str, port: int, no_worker: bool, **options: Any) -> None:
        if no_worker and not settings.REDIS_URL:
            raise CommandError("--no-worker needs REDIS_URL: without Redis no other worker can reach this site.")
        process.raise_file_limit()
        listener = listen(host, port)
        config = uvicorn.Config(
            "unosite.asgi:application",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=130,  # over Caddy's 2 minutes, or it would send on a connection that we are closing
            timeout_graceful_shutdown=3,
            ws="websockets-sansio",
            ws_max_size=settings.MAX_BODY_BYTES,
            ws_per_message_deflate=False,  # it nearly triples an idle socket's memory
        )
        config.load()
        tune_the_interpreter()
        # uvicorn raises the signal again once it has stopped; as an interrupt, it lets the worker stop too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            background.start(with_worker=not no_worker)
            self.announce(host, listener.getsockname()[1])
            uvicorn.Server(config).run([listener])
        background.stop()
        if any(thread.name == "worker" for thread in threading.enumerate()):
            os._exit(0)  # Python would wait for a task that a slow mail server holds. Its notification is sent again.

    def announce(self, host: str, port: int) -> None:
        hosts = ["127.0.0.1", *environment.network_addresses()] if host in EVERY_ADDRESS else [host]
        local = [f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/" for name in hosts]
        links.local_url = local[-1].rstrip("/")
        here = " and ".join(local)
        self.stdout.write(f"UNO is at {f'{settings.SITE_URL}, served from {here}' if settings.SITE_URL else here}")
        store = "PostgreSQL, and its keys in " if settings.DATABASE_URL else ""
        self.stdout.write(f"Its data is in {store}{settings.DATA_DIR}. Press Ctrl-C to stop.")
        with faults.if_possible():
            if secret := first_start.new_secret():
                link = links.absolute(reverse("first_start", args=[secret]))
                self.stdout.write(f"It has no admin yet. To make one, open this link within an hour: {link}")
        connection.close()
        self.stdout.flush()


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else error
        raise CommandError(f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host.") from None
