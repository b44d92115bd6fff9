"""The private names of libraries that the site relies on. `pyproject.toml` bounds their versions."""

import asyncio
import subprocess
import sys

import uvicorn
from websockets.asyncio.client import connect

from games.web.sockets import UserSocket
from unosite.management.commands.serve import Sockets, listen


def test_an_accepted_socket_keeps_no_headers_of_its_handshake():
    async def accept(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.send", "text": "hello"})
        await receive()

    async def headers_kept():
        server, listener = (
            uvicorn.Server(uvicorn.Config(accept, ws=Sockets, lifespan="off", log_config=None)),
            listen("127.0.0.1", 0),
        )
        serving = asyncio.create_task(server.serve([listener]))
        async with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}/", proxy=None) as client:
            await client.recv()
            [socket] = server.server_state.connections
            kept = [*socket.request.headers, *socket.response.headers]
        server.should_exit = True
        await serving
        return kept

    assert asyncio.run(headers_kept()) == []


def test_a_consumer_still_sends_through_base_send():
    consumer, sent = UserSocket(), asyncio.Queue()
    consumer.base_send = sent.put
    asyncio.run(consumer.send_frame({}))
    assert sent.get_nowait() == {"type": "websocket.send", "text": "{}"}


A_WORKER_WITH_A_LONG_TASK = """
import time
from celery import Celery
from games.infra.celery import is_stopping

app = Celery(broker="memory://")

@app.task
def long_task():
    print("stopping at first:", is_stopping(), file=OUT, flush=True)
    give_up_at = time.monotonic() + 20
    while not is_stopping() and time.monotonic() < give_up_at:
        time.sleep(0.01)
    print("stopping at last:", is_stopping(), file=OUT, flush=True)

OUT = open(1, "w")
long_task.delay()
app.worker_main(["--quiet", "worker", "--pool=threads", "--without-mingle", "--without-gossip"])
"""


def test_a_task_can_tell_that_its_worker_has_been_asked_to_stop():
    with subprocess.Popen(
        [sys.executable, "-c", A_WORKER_WITH_A_LONG_TASK], stdout=subprocess.PIPE, text=True
    ) as worker:
        try:
            assert worker.stdout.readline() == "stopping at first: False\n"
            worker.terminate()
            assert "stopping at last: True" in worker.communicate(timeout=30)[0]
        finally:
            worker.kill()
