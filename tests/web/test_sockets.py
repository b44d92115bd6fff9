import asyncio
import socket
from contextlib import suppress

import pytest
import uvicorn
import uvloop
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidMessage

from games.web.sockets import Socket


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def test_a_client_that_goes_just_as_it_is_accepted_is_no_error(run, caplog):
    ended = asyncio.Event()

    class Deserted(Socket):
        async def connect(self):
            [connection] = server.server_state.connections
            connection.transport.close()  # as the loop does when it reads the client's end
            await self.accept()
            await self.send_frame({"type": "view"})

        async def on_end(self):
            ended.set()

    async def application(scope, receive, send):
        await Deserted()({**scope, "language": "en"}, receive, send)

    async def visit(listening):
        serving = asyncio.create_task(server.serve([listening]))
        with suppress(InvalidMessage):
            await connect(f"ws://127.0.0.1:{listening.getsockname()[1]}", proxy=None)
        await asyncio.wait_for(ended.wait(), 20)
        server.should_exit = True
        await serving

    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None, ws="websockets-sansio"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        run(visit(listening))
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
