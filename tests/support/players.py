"""A user of the HTTP API and the socket, against Django's test client or a real server alike."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
from websockets.sync.client import connect


class Player:
    def __init__(self, send, name, token, cookie, url=None):
        self._send, self.name, self.token, self.cookie, self.url = send, name, token, cookie, url
        self.game_id = None

    def request(self, method, path, body=None, **headers):
        """`path` is under /api/v1 if it starts with a slash, and under this player's game otherwise."""
        if not path.startswith("/"):
            path = f"/games/{self.game_id}/{path}".rstrip("/")
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        return self._send(method, f"/api/v1{path}", content, {"Authorization": f"Bearer {self.token}", **headers})

    def get(self, path):
        return _accepted(self.request("GET", path))

    def post(self, path, **body):
        return _accepted(self.request("POST", path, body or None))

    def refusal(self, path, **body):
        """The status and the code with which a request is refused."""
        answer = self.request("POST", path, body or None)
        assert set(answer.json()) == {"error", "message"}, answer.json()
        return answer.status_code, answer.json()["error"]

    def open_table(self, *guests, **settings):
        view = self.post("/games", **settings)
        for player in (self, *guests):
            player.game_id = view["id"]
        for guest in guests:
            guest.post("join", invite=view["invite"])
        return view

    def view(self):
        return self.get("")

    def press(self, button, **fields):
        """A form button of this player's game."""
        return self.browser.post(f"/games/{self.game_id}/{button}/", fields, follow=True)

    def move(self, do, **keys):
        return self.post("moves", do=do, **keys)

    def play(self, card, **keys):
        return self.move("play", card=card, **keys)

    def refused(self, do, **keys):
        status, code = self.refusal("moves", do=do, **keys)
        assert status == 409, code
        return code

    @contextmanager
    def socket(self, path="", headers=None):
        address = f"{self.url.replace('http', 'ws')}/ws/games/{self.game_id}/{path}"
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        with connect(address, additional_headers=headers, proxy=None) as connection:
            yield Socket(connection)


class Socket:
    def __init__(self, connection):
        self.connection, self.shown = connection, None

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def next(self, *kinds):
        """The next frame, or the next of one of those types."""
        while True:
            frame = json.loads(self.connection.recv(timeout=20))
            self.shown = with_frame(self.shown, frame)
            if not kinds or frame["type"] in kinds:
                return frame

    def view(self, where=lambda view: True):
        while self.next("view", "changes") and not where(self.shown):
            pass
        return self.shown


def with_frame(view, frame):
    """The view that a page holds once that frame has come."""
    if frame["type"] != "changes":
        return frame.get("view", view)
    seats = frame["changes"].get("players", {})
    if isinstance(seats, dict):
        seats = [seat | seats.get(str(at), {}) for at, seat in enumerate(view["players"])]
    return view | frame["changes"] | {"players": seats}


def _accepted(answer):
    assert answer.status_code in (200, 201, 204), answer.content
    return answer.json() if answer.content else None


def until_answered(player, *request):
    while True:
        with suppress(httpx.TransportError):
            if (answer := player.request(*request)).status_code < 500:
                return answer.json()
        time.sleep(0.1)


def cards(view):
    return [player["cards"] for player in view["players"]]


def take_try(player, clock, ms):
    """At a slap taken ahead, or a reflex slap."""
    from games.models import Game

    player.post("reflex")
    while player.view()["reflex"] != "go":
        clock.run_to(Game.objects.get(pk=player.game_id).deadline.isoformat())
    clock.skip(ms / 1000)
    return player.move("slap", ms=ms)


def run_bots(program, players, **settings):
    """A copy of the manual's bot plays for each, at a new table of the first's. Returns the last line of each."""
    host = players[0]
    view = host.open_table(seats=len(players), public=False, start_when_full=True, cut_seconds=0.05, **settings)
    command = [sys.executable, program, f"{host.url}/join/{view['invite']}/"]
    bots = [
        subprocess.Popen(command, env={"UNO_TOKEN": player.token}, stdout=subprocess.PIPE, encoding="utf-8")
        for player in players
    ]
    try:
        return [bot.communicate(timeout=120)[0].splitlines()[-1] for bot in bots]
    finally:
        for bot in bots:
            bot.kill()
