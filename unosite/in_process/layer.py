import asyncio
import secrets
import threading
from typing import Any

from channels.layers import BaseChannelLayer

Message = dict[str, Any]


class _Inbox:
    """For one reader. An `asyncio.Queue` would add 3 KB to every socket."""

    __slots__ = ("loop", "messages", "reader")

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.messages: list[Message] = []
        self.reader: asyncio.Future[None] | None = None

    def put(self, message: Message) -> None:
        self.messages.append(message)
        if self.reader and not self.reader.done():
            self.reader.set_result(None)

    async def get(self) -> Message:
        if not self.messages:
            self.reader = self.loop.create_future()
            await self.reader
        return self.messages.pop(0)


class InProcessLayer(BaseChannelLayer):
    """Channels' own InMemoryChannelLayer cannot be sent to from another thread, and walks every channel on a send."""

    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._inboxes: dict[str, _Inbox] = {}
        self._groups: dict[str, frozenset[str]] = {}
        self._regrouping = threading.Lock()

    async def new_channel(self, prefix: str = "specific") -> str:
        channel = f"{prefix}.{secrets.token_hex(12)}"
        self._inboxes[channel] = _Inbox()
        return channel

    async def receive(self, channel: str) -> Message:
        try:
            return await self._inboxes[channel].get()
        except asyncio.CancelledError:
            del self._inboxes[channel]  # Channels cancels a receive only when its consumer ends
            raise

    async def send(self, channel: str, message: Message) -> None:
        if inbox := self._inboxes.get(channel):
            inbox.loop.call_soon_threadsafe(inbox.put, message)

    async def group_add(self, group: str, channel: str) -> None:
        with self._regrouping:
            self._groups[group] = self._groups.get(group, frozenset()) | {channel}

    async def group_discard(self, group: str, channel: str) -> None:
        with self._regrouping:
            if members := self._groups.get(group, frozenset()) - {channel}:
                self._groups[group] = members
            else:
                self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        for channel in self._groups.get(group, ()):
            await self.send(channel, message)
