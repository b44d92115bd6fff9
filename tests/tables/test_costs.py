"""What a move, a push and a sweep may cost. How long they take is for `make bench` to say."""

import asyncio
import gc
import json
import sys
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.layers import get_channel_layer
from django.core.handlers.wsgi import WSGIRequest
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.test.utils import CaptureQueriesContext

from games.engine.deciding import commands
from games.engine.formats.requests import SentChat, SentMove
from games.infra import process, threads
from games.tables import pushes
from games.tables.services import make_move, say
from games.tables.tasks import meet_deadline, sweep
from games.tables.writing import optimistic
from games.tables.writing.locking import locked
from games.web.sockets import Login, Socket
from tests.support import rigging
from unosite.asgi import application

pytestmark = pytest.mark.django_db(transaction=True)

PLAY = {"do": "play", "card": "red-1", "id": "a"}
ON_POSTGRESQL = connection.vendor == "postgresql"
A_MOVE = ["WITH"] if ON_POSTGRESQL else ["BEGIN", "UPDATE", "INSERT", "COMMIT"]
A_WINDOW = ["WITH"] if ON_POSTGRESQL else ["UPDATE"]
MAX_OWN_CALLS, MAX_BYTES = 850, 1650  # for one move, at all four pages
HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


@pytest.fixture
def statements(monkeypatch):
    """Those of every thread."""
    seen, execute = [], CursorWrapper.execute
    monkeypatch.setattr(CursorWrapper, "execute", lambda *call: seen.append(call[1]) or execute(*call))
    # Or the sockets' threads would keep their connections, and with them the test database.
    monkeypatch.setattr(threads, "_run", closing_after(threads._run))
    return seen


def closing_after(run):
    def run_and_close(*task):
        try:
            return run(*task)
        finally:
            connection.close()

    return run_and_close


@asynccontextmanager
async def watching(player, path=""):
    scope = {
        "type": "websocket",
        "path": f"/ws/games/{player.game_id}/{path}",
        "query_string": b"",
        "headers": [(b"authorization", f"Bearer {player.token}".encode())],
    }
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    assert (await socket.receive_output(20))["type"] == "websocket.accept"
    await next_frame(socket, "waiting" if path else "view")
    yield socket
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(20)


async def next_frame(socket, *kinds):
    """As text."""
    while json.loads(text := (await socket.receive_output(20))["text"])["type"] not in kinds:
        pass
    return text


async def send_move(socket, move):
    await socket.send_input({"type": "websocket.receive", "text": json.dumps({"type": "move", "move": move})})


def verbs_of(action, *arguments):
    with CaptureQueriesContext(connection) as queries:
        action(*arguments)
    return [query["sql"].split()[0] for query in queries]


@pytest.mark.parametrize("seats", [2, 10])
@pytest.mark.parametrize("said", [0, 31])
def test_a_move_is_one_write_and_no_read_at_any_table(table, settings, ana, seats, said):
    settings.RATE_LIMITS = False
    table("red-1 red-2 red-3", *["green-1 green-2"] * (seats - 1), rules={"decks": 2})
    ana.refused("draw")  # for which the process reads the game
    for number in range(said):
        ana.post("chat", text=str(number))
    user = Login(token=ana.token).user()
    assert verbs_of(make_move, user, ana.game_id, SentMove.model_validate(PLAY)) == A_MOVE


def test_a_message_reads_the_sites_and_the_groups_limits_and_is_then_written_as_a_move_is(table, ana):
    table(*HANDS)
    ana.refused("draw")
    user = Login(token=ana.token).user()
    assert verbs_of(say, user, ana.game_id, SentChat(text="oi")) == ["SELECT", "SELECT", *A_MOVE]


def test_a_move_costs_the_same_for_people_who_sit_in_another_order_than_they_signed_up(ana, bia, clock):
    bia.game_id = rigging.rig([bia.name, ana.name], [*HANDS, "green-1 green-2"])
    bia.refused("draw")
    assert verbs_of(make_move, Login(token=bia.token).user(), bia.game_id, SentMove.model_validate(PLAY)) == A_MOVE


def test_a_worker_whose_stale_state_seemed_due_reads_the_game_at_its_next_deadline(table, clock, ana, bia):
    game_id = table(*HANDS)
    ana.play("red-1")
    the_workers = optimistic.state_cache[game_id]
    clock.skip(2)
    bia.play("red-4")
    optimistic.state_cache[game_id] = the_workers
    clock.skip(1.5)
    meet_deadline(game_id)
    with locked(game_id) as elsewhere:
        commands.move(elsewhere, elsewhere.players[0], SentMove(do="play", card="red-2"))
    clock.skip(1.5)
    assert verbs_of(meet_deadline, game_id) == ["SELECT", "SELECT", *A_WINDOW]


def test_closing_a_window_is_one_write_and_a_bots_move_costs_what_a_persons_does(table, clock, ana):
    game_id = table(*HANDS, people=1)
    ana.play("red-1")
    clock.skip(1.5)
    assert verbs_of(meet_deadline, game_id) == A_WINDOW
    assert ana.view()["window"] is None
    clock.skip(1.4)
    assert verbs_of(meet_deadline, game_id) == A_MOVE
    assert ana.view()["turn"] == 0


def test_a_process_that_another_has_overtaken_reads_one_row_first(table, clock, ana, bia):
    """As a worker does for each window, and the web process for the move after it."""
    game_id, user = table(*HANDS), Login(token=bia.token).user()
    ana.refused("draw")
    the_workers = optimistic.state_cache[game_id]
    ana.play("red-1")
    the_webs, optimistic.state_cache[game_id] = optimistic.state_cache[game_id], the_workers
    clock.skip(1.5)
    assert verbs_of(meet_deadline, game_id) == ["SELECT", *A_WINDOW]
    optimistic.state_cache[game_id] = the_webs
    assert verbs_of(make_move, user, game_id, SentMove(do="play", card="red-4")) == ["SELECT", *A_MOVE]


def test_only_so_many_games_are_kept_and_none_that_is_over(table, ana, monkeypatch):
    monkeypatch.setattr(optimistic, "MAX_GAMES", 2)
    games = []
    for hand in ("red-1 red-2", "red-1 red-2", "red-1", "red-1 red-2"):
        games.append(table(hand, "red-4 red-6"))
        ana.play("red-1")
    assert list(optimistic.state_cache) == [games[1], games[3]]


def test_a_push_costs_no_query_for_a_watcher(table, statements, ana, bia, zeca):
    table("red-1 red-2 red-3", "green-1 green-2")
    ana.refused("draw")

    async def play_while_watched():
        async with watching(ana) as mover, watching(bia, "page/") as rival, watching(zeca, "page/") as spectator:
            statements.clear()
            await send_move(mover, PLAY)
            frames = [await next_frame(socket, "view", "changes") for socket in (mover, rival, spectator)]
            assert all('"top":"red-1"' in frame for frame in frames)
            return len([sql for sql in statements if not sql.startswith(("BEGIN", "PRAGMA"))])

    assert asyncio.run(play_while_watched()) == (1 if ON_POSTGRESQL else 2)


def test_a_move_at_four_pages_takes_few_calls_and_few_bytes(clock, statements, monkeypatch, ana, bia, caio, zeca):
    """If a feature must raise these, see first what it does to `make bench ARGS=live`."""
    players, calls = [ana, bia, caio, zeca], Counter()
    hands = [f"red-{rank} green-{rank} green-skip blue-{rank} blue-skip yellow-{rank} wild" for rank in (1, 2, 3, 4)]
    game_id = rigging.rig([player.name for player in players], hands, rules={"decks": 2}, cut_seconds=0)
    for player in players:
        player.game_id = game_id
    ana.post("chat", text="Boa sorte!")

    def count(frame, event, _):
        if event == "call":
            calls[frame.f_globals.get("__name__", "").partition(".")[0]] += 1

    def counted(*task, run=threads._run):
        sys.setprofile(count)
        try:
            return run(*task)
        finally:
            sys.setprofile(None)

    async def play(sockets, seat):
        await send_move(sockets[seat], {"do": "play", "card": f"red-{seat + 1}", "id": "a"})
        return [await next_frame(socket, "changes", "waiting") for socket in sockets]

    async def two_moves():
        async with AsyncExitStack() as stack:
            sockets = [await stack.enter_async_context(watching(player, "page/")) for player in players]
            await play(sockets, 0)  # which loads what is loaded once
            monkeypatch.setattr(threads, "_run", counted)
            sys.setprofile(count)
            try:
                frames = await play(sockets, 1)
            finally:
                sys.setprofile(None)
            assert all([await socket.receive_nothing() for socket in sockets])
            return frames

    frames = asyncio.run(two_moves())
    assert [json.loads(frame)["changes"]["top"] for frame in frames] == ["red-2"] * 4
    assert 0.5 * MAX_OWN_CALLS < calls["games"] <= MAX_OWN_CALLS
    assert 0.5 * MAX_BYTES < len("".join(frames).encode()) <= MAX_BYTES


def test_a_socket_leaves_nothing_behind_even_if_its_client_goes_during_a_push(table, statements, ana, bia):
    table("red-1 red-2 red-3", "green-1 green-2")
    layer = get_channel_layer()
    before = (set(layer._inboxes), dict(layer._groups), dict(process.open_sockets))

    def gone(message):
        raise OSError

    async def come_and_go():
        async with watching(ana), watching(bia) as lost:
            lost.output_queue.put_nowait = gone
            await threads.in_thread(ana.play, "red-1")
            await asyncio.wait([lost.future], timeout=20)
            assert lost.future.done()

    asyncio.run(come_and_go())
    assert (set(layer._inboxes), layer._groups, process.open_sockets) == before


def test_a_sweep_wakes_a_worker_only_for_what_has_come_near_or_was_lost(table, clock, ana, monkeypatch):
    woken = []
    monkeypatch.setattr(pushes, "wake_worker", lambda game_id, deadline: woken.append(game_id))

    def swept():
        woken.clear()
        sweep()
        return woken

    turn, window = table("red-1 red-2", "red-3 red-4"), table("red-1 red-2 red-3", "red-4 red-6")
    ana.play("red-1")
    assert woken == [window]
    assert swept() == []
    clock.skip(2)
    assert swept() == [window]
    clock.skip(26)
    assert swept() == [window, turn]


@pytest.fixture
def left_behind():
    """The sockets and requests that only a collection of garbage would free. One stops every table."""

    def found():
        return [each for each in gc.get_objects(generation=0) if issubclass(type(each), Socket | WSGIRequest)]

    gc.collect(generation=0)
    gc.disable()
    yield found
    gc.enable()


def test_a_socket_and_a_request_are_freed_as_they_end(table, ana, statements, left_behind):
    table(*HANDS)

    async def visit():
        async with watching(ana, "page/"):
            assert any(isinstance(each, Socket) for each in left_behind())
        headers = [(b"host", b"testserver"), (b"authorization", f"Bearer {ana.token}".encode())]
        scope = {"type": "http", "http_version": "1.1", "method": "GET", "query_string": b"", "headers": headers}
        request = ApplicationCommunicator(application, {**scope, "path": f"/api/v1/games/{ana.game_id}"})
        await request.send_input({"type": "http.request"})
        assert (await request.receive_output(20))["status"] == 200
        await request.wait(20)

    before = left_behind()  # those of the test's own client
    asyncio.run(visit())
    assert left_behind() == before
