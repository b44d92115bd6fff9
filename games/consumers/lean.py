import asyncio
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from redis import RedisError


class LeanConsumer(AsyncWebsocketConsumer):
    """Channels' consumer with a cheaper loop, which also cleans up however the socket ends.

    The original makes a task for each message, waits for a thread that all sockets share before handling it, and
    leaves its channel and groups behind when a client goes in the middle of a push.
    """

    listening_to: tuple[str, ...] = ()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        layer = get_channel_layer()
        assert layer is not None
        self.scope, self.base_send, self.channel_layer = scope, send, layer
        self.channel_name = await self.channel_layer.new_channel()
        self.one_at_a_time = asyncio.Lock()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._take_pushes())
                await asyncio.sleep(0)  # so that it has begun, whenever it is cancelled
                while True:
                    await self._take(await receive())
        except* (StopConsumer, OSError):  # a server raises the second for a send to a client that has gone
            pass
        finally:
            try:
                await self.ended()
            finally:
                for group in self.listening_to:
                    with suppress(RedisError):  # the layer forgets the group before it tells Redis
                        await self.channel_layer.group_discard(group, self.channel_name)

    async def dispatch(self, message: dict[str, Any]) -> None:
        await getattr(self, get_handler_name(message))(message)

    async def listen_to(self, group: str) -> None:
        self.listening_to += (group,)
        await self.channel_layer.group_add(group, self.channel_name)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def ended(self) -> None:
        """Called once, whatever ended the socket."""

    async def _take(self, message: dict[str, Any]) -> None:
        async with self.one_at_a_time:
            await self.dispatch(message)

    async def _take_pushes(self) -> None:
        while True:
            message = await self.channel_layer.receive(self.channel_name)
            try:
                await self._take(message)
            except BaseException:
                # A layer frees a channel only when a wait on it is cancelled.
                with suppress(TimeoutError):
                    async with asyncio.timeout(0):
                        while True:
                            await self.channel_layer.receive(self.channel_name)
                raise
            del message  # or every idle socket would keep its last push
