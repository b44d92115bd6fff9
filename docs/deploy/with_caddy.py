"""The image's own command: the site and Caddy, in one container. When either ends, so does the other."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from unosite import environment


def main() -> int:
    try:
        address, data = environment.site_url(), str(environment.data_dir())
    except ImproperlyConfigured as error:
        sys.exit(f"unosite: {error}")
    if not address:
        sys.exit("unosite: UNO_SITE_URL must be set, to an address like https://uno.example.org or http://localhost.")

    children: list[subprocess.Popen[bytes]] = []

    def start(*command: str | Path, **variables: str) -> None:
        # In a session of its own, or Ctrl-C would reach it twice.
        children.append(subprocess.Popen(command, env={**os.environ, **variables}, start_new_session=True))

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.default_int_handler)
    try:
        # Only Caddy can reach this address, even if its port is published. That is what makes the trust safe.
        start("unosite", "serve", "--host", "127.0.0.1", UNO_TRUST_PROXY="on")
        caddy = ["caddy", "run", "--adapter", "caddyfile", "--config", Path(__file__).with_name("image.Caddyfile")]
        start(*caddy, UNO_SITE_URL=address, XDG_DATA_HOME=data, XDG_CONFIG_HOME=data)
        while os.wait()[0] not in [child.pid for child in children]:
            pass  # as a container's first process, it is also handed every orphan
    except KeyboardInterrupt:
        return 0
    finally:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)
        for child in children:
            child.terminate()
        for child in children:
            child.wait()
    return 1


if __name__ == "__main__":
    sys.exit(main())
