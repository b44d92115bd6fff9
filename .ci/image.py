"""Builds the image from the last commit, and plays a game in it over HTTPS. It is too slow for `.ci/run`.

    sudo python3 .ci/image.py [ARGUMENTS FOR `buildah build`]

It needs buildah and iproute2, and no Docker engine. The containers get a network of their own, with only loopback, so
they take none of this machine's ports. The image is left behind, as localhost/uno-check.
"""

import json
import os
import signal
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

IMAGE, SITE, UID = "localhost/uno-check", "https://localhost", 999
SECONDS_TO_STOP = 10  # after which Docker kills


def output(*command: str | Path, **options: Any) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def wait_for(probe: Callable[[], Any], seconds: int = 120) -> Any:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return probe()
        except OSError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.2)


def build(arguments: list[str]) -> None:
    with TemporaryDirectory() as folder:
        output("git", "archive", "--output", f"{folder}/source.tar", "HEAD", cwd=Path(__file__).parents[1])
        (source := Path(folder, "source")).mkdir()
        output("tar", "-xf", f"{folder}/source.tar", "-C", source)
        began = time.monotonic()
        # Podman's own format has no place for a health check.
        options = ["--format", "docker", "--tag", IMAGE, "--file", source / "docs/deploy/Dockerfile", *arguments]
        subprocess.run(["buildah", "build", *options, source], check=True)
    print(f"Built in {time.monotonic() - began:.0f} s: {output('buildah', 'images', '--format', '{{.Size}}', IMAGE)}")


class Container:
    def __init__(self, name: str, volume: Path) -> None:
        self.volume = volume
        self.config = json.loads(output("buildah", "inspect", "--type", "image", IMAGE))["Docker"]["config"]
        # With this isolation a process has the same id inside and outside, so it can be sent a signal.
        self.run = ["buildah", "run", "--isolation", "chroot", "--volume", f"{volume}:/data"]
        self.run += ["--env", f"UNO_SITE_URL={SITE}/", name, "--"]

    def is_healthy(self) -> bool:
        return subprocess.run([*self.run, *self.config["Healthcheck"]["Test"][1:]], capture_output=True).returncode == 0

    @contextmanager
    def serving(self) -> Iterator[None]:
        command = [*self.run, "sh", "-c", 'echo $$; exec "$@"', "-", *self.config["Cmd"]]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        pid = int(process.stdout.readline())
        try:
            wait_for(lambda: process.poll() is not None or self.ask("/readyz"))
            assert process.poll() is None, "it did not start"
            assert Path(f"/proc/{pid}").stat().st_uid == UID
            assert self.is_healthy()
            yield
        finally:
            began = time.monotonic()
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
            print(process.communicate(timeout=SECONDS_TO_STOP)[0], end="")
        assert process.returncode == 0
        print(f"Stopped in {time.monotonic() - began:.1f} s")
        assert not output("ss", "--no-header", "--listening", "--tcp"), "something outlived it"
        assert not self.is_healthy()

    def ask(self, path: str, body: Any = None, token: str = "") -> bytes:
        tls = ssl.create_default_context(cafile=self.volume / "caddy/pki/authorities/local/root.crt")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = Request(SITE + path, None if body is None else json.dumps(body).encode(), headers)
        with build_opener(ProxyHandler({}), HTTPSHandler(context=tls)).open(request, timeout=30) as answer:
            return answer.read()


@contextmanager
def new_container(volume: Path) -> Iterator[Container]:
    name = output("buildah", "from", "--pull-never", IMAGE)
    try:
        output("buildah", "config", "--volume", "/data-", name)  # or buildah puts a volume of its own in place of ours
        yield Container(name, volume)
    finally:
        output("buildah", "rm", name)


def play(site: Container, tokens: list[str]) -> str:
    """A whole game between two people. Returns its address."""

    def call(token: str, path: str, body: Any = None) -> Any:
        return json.loads(site.ask(path, body, token))

    game = f"/api/v1/games/{call(tokens[0], '/api/v1/games', {'seats': 2, 'start_when_full': True})['id']}"
    view, moves = call(tokens[1], f"{game}/join", {}), 0
    while view["status"] == "playing":
        for token in tokens:
            if (view := call(token, game))["legal"]:
                move = min(view["legal"], key=lambda move: ("card" not in move, move["do"] not in ("draw", "pass")))
                view, moves = call(token, f"{game}/moves", {**move, "uno": True}), moves + 1
    assert view["status"] == "finished"
    assert view["players"][view["winner"]]["cards"] == 0
    print(f"{view['players'][view['winner']]['name']} won, after {moves} moves")
    return game


def check(volume: Path) -> None:
    output("ip", "link", "set", "lo", "up")
    os.chown(volume, UID, -1)  # as Docker does to a new volume
    with new_container(volume) as site, site.serving():
        listening = {line.split()[3] for line in output("ss", "--no-header", "--listening", "--tcp", "-n").splitlines()}
        assert listening == {"*:80", "*:443", "127.0.0.1:8000"}, listening
        assert b"/static/" in site.ask("/")
        assert site.ask("/static/icon.svg")
        tokens = output(*site.run, "unosite", "token", "--create", "Ana", "Bia").split()
        game = play(site, tokens)
        record, key = site.ask(f"{game}/record", token=tokens[0]), (volume / "secret-key").read_text()
    with new_container(volume) as site, site.serving():
        assert site.ask(f"{game}/record", token=tokens[0]) == record
        assert (volume / "secret-key").read_text() == key
        print(output(*site.run, "unosite", "audit"))
    print("The image works.")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    if sys.argv[1:] == ["--built"]:
        with TemporaryDirectory() as folder:
            check(Path(folder))
    else:
        build(sys.argv[1:])
        os.execvp("unshare", ["unshare", "--net", sys.executable, __file__, "--built"])
