"""The private names of libraries that the site relies on. `pyproject.toml` bounds their versions."""

import asyncio

import uvicorn
from celery.worker import state
from websockets.asyncio.client import connect

from games.infra.celery import is_stopping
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


def test_celery_still_says_when_a_worker_is_stopping(monkeypatch):
    assert not is_stopping()
    monkeypatch.setattr(state, "should_stop", 0)
    assert is_stopping()
