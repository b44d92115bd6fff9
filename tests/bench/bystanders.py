"""Tables that play on while something goes wrong elsewhere on the site."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from datetime import datetime
from uuid import uuid4

import httpx
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.services import wait_for

PATIENCE = 300
SECONDS_BETWEEN_MOVES = 0.075
SHORTEST_TURN = 2


class Table:
    """Two players who can only draw a red 5 and play it, so that they keep taking turns. They use HTTP."""

    def __init__(self, site, *, turn_seconds=3600, rest=SECONDS_BETWEEN_MOVES):
        self.site, self.players, self.rest, self.turn_seconds = site, site.players("Ana", "Bia"), rest, turn_seconds
        for player in self.players:
            player.url = site.url
        self.accepted = []  # when each move was first sent, and when it was accepted
        self.unavailable = []  # when each 503 was asked for, and when it came
        self.open, self.run = ExitStack(), None
        self.deal()

    def deal(self):
        layout = {"draw": "red-5 " * 8, "rules": {"cut": False}, "forced": False, "turn_seconds": self.turn_seconds}
        self.game_id = self.site.table(self.players, "blue-1 blue-2", "green-1 green-2", **layout)
        self.holding = frozenset()  # the seats that have a red 5
        self.turn, self.lines = 0, {}
        self.open.close()

    def step(self):
        self.move()

    def move(self, move_id=None):
        """As a page does, it sends a move again under the same id until it is answered."""
        move = {"do": "play", "card": "red-5"} if self.turn in self.holding else {"do": "draw"}
        move["id"], start = move_id or uuid4().hex, time.monotonic()
        while not (answer := self.send(move)):
            assert time.monotonic() < start + PATIENCE, "a move was never answered"
            time.sleep(SECONDS_BETWEEN_MOVES)
        if answer.get("error") == "game_over":  # the rules end a game at its thirtieth reshuffle
            self.deal()
        elif "error" in answer:
            assert answer["error"] == "not_your_turn", answer
            self.ran_out()
        else:
            self.accepted.append((start, time.monotonic()))
            self.holding ^= {self.turn}
            if move["do"] == "play":
                self.turn = 1 - self.turn
        return answer

    def ran_out(self):
        self.holding |= {self.turn}
        self.turn = 1 - self.turn

    def send(self, move):
        player = self.players[self.turn]
        if self.turn not in self.lines:
            self.lines[self.turn] = self.open.enter_context(client(player.url, Authorization=f"Bearer {player.token}"))
        start = time.monotonic()
        with suppress(httpx.TransportError):
            answer = self.lines[self.turn].post(f"/api/v1/games/{self.game_id}/moves", json=move)
            if answer.status_code == 503:
                self.unavailable.append((start, time.monotonic()))
            if answer.status_code < 500:
                return answer.json()
        return None

    def slowest_ms(self, since):
        return 1000 * max(end - start for start, end in self.accepted if end > since)

    def first_move_after(self, moment):
        wait_for(lambda: self.run.done() or self.accepted[-1][1] > moment, PATIENCE)
        if self.run.done():
            self.run.result()  # raises whatever stopped it
        return next(end for _, end in self.accepted if end > moment)


class SocketTable(Table):
    def in_another_tab(self):
        tab = copy(self)
        tab.open = ExitStack()
        tab.lines = {self.turn: tab.open.enter_context(self.players[self.turn].socket())}
        return tab

    def send(self, move):
        try:
            if self.turn not in self.lines:
                self.lines[self.turn] = self.open.enter_context(self.players[self.turn].socket())
            self.lines[self.turn].send(type="move", move=move)
            return next(frame for frame in frames(self.lines[self.turn]) if frame["type"] in ("ack", "refused"))
        except (ConnectionClosed, InvalidStatus, TimeoutError):
            self.lines.pop(self.turn, None)
            return None


class Dawdlers(SocketTable):
    """They let one turn in three run out, which is too seldom to be sent away, and note how late that is."""

    def __init__(self, site):
        super().__init__(site, turn_seconds=SHORTEST_TURN)
        self.lateness = []

    def step(self):
        for _ in range(2):
            seat = self.turn
            while self.turn == seat:
                ack = self.move()
            if "error" in ack:
                return
        views = (frame["view"] for frame in frames(self.lines[1 - self.turn]) if frame["type"] == "view")
        moved = next(view for view in views if view["version"] >= ack["version"])
        next(view for view in views if view["turn"] != moved["turn"])
        self.lateness.append(time.time() - datetime.fromisoformat(moved["now"]).timestamp() - SHORTEST_TURN)
        self.ran_out()


def frames(socket):
    while True:
        yield json.loads(socket.connection.recv(timeout=PATIENCE))


def client(url, **headers):
    # It is plain HTTP, and loading certificates for each of a crowd would take the server's processor.
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False, verify=False)


@contextmanager
def playing(*tables):
    """Each table has made a move before the block begins, and ends the one that it is in afterwards."""
    stopping = threading.Event()

    def play(table):
        with table.open:
            while not stopping.wait(table.rest):
                table.step()
        table.lines.clear()

    with ThreadPoolExecutor(len(tables)) as threads:
        for table in tables:
            table.run = threads.submit(play, table)
        try:
            wait_for(lambda: all(len(table.accepted) > 1 or table.run.done() for table in tables))
            yield
        finally:
            stopping.set()
        for table in tables:
            table.run.result()
