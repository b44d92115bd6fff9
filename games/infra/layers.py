"""The site's two channel layers. Each can also `publish` from any thread, without waiting."""

import asyncio
import logging
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, cast

import orjson
import redis.asyncio
from channels.layers import BaseChannelLayer, get_channel_layer
from redis.asyncio.client import PubSub

from games.infra.threads import BackgroundQueue

logger = logging.getLogger(__name__)

Message = dict[str, Any]
Push = tuple[str, Message]  # for that group
Pushes = list[Push]

SECONDS_TO_CONNECT, SECONDS_BETWEEN_TRIES = 2, 0.5


def get_layer() -> "InProcessLayer":
    return cast(InProcessLayer, get_channel_layer())


class _Inbox:
    """For one reader. An `asyncio.Queue` would add 3 KB to every socket."""

    __slots__ = ("messages", "reader")

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.reader: asyncio.Future[None] | None = None

    def put(self, message: Message) -> None:
        self.messages.append(message)
        if self.reader and not self.reader.done():
            self.reader.set_result(None)

    async def get(self) -> Message:
        if not self.messages:
            self.reader = asyncio.get_running_loop().create_future()
            await self.reader
        return self.messages.pop(0)


class InProcessLayer(BaseChannelLayer):
    """Channels' own InMemoryChannelLayer cannot be sent to from another thread, and walks every channel on a send."""

    extensions = ["groups"]

    _loop: asyncio.AbstractEventLoop  # the sockets'

    def __init__(self) -> None:
        super().__init__()
        self._inboxes: dict[str, _Inbox] = {}
        self._groups: dict[str, tuple[str, ...]] = {}

    async def new_channel(self, prefix: str = "specific") -> str:
        channel = f"{prefix}.{secrets.token_hex(12)}"
        self._inboxes[channel], self._loop = _Inbox(), asyncio.get_running_loop()
        return channel

    def close_channel(self, channel: str) -> None:
        del self._inboxes[channel]

    async def receive(self, channel: str) -> Message:
        return await self._inboxes[channel].get()

    async def send(self, channel: str, message: Message) -> None:
        self._loop.call_soon_threadsafe(self._inboxes[channel].put, message)

    async def group_add(self, group: str, channel: str) -> None:
        # Replaced and never changed, since other threads read it.
        self._groups[group] = (*self._groups.get(group, ()), channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if members := tuple(member for member in self._groups.get(group, ()) if member != channel):
            self._groups[group] = members
        else:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        self.publish([(group, message)])

    def publish(self, pushes: Pushes) -> None:
        if wanted := [push for push in pushes if push[0] in self._groups]:
            self._loop.call_soon_threadsafe(self._deliver, wanted)

    def _deliver(self, pushes: Pushes) -> None:
        for group, message in pushes:
            for channel in self._groups.get(group, ()):
                if inbox := self._inboxes.get(channel):
                    inbox.put(message)


class RedisLayer(InProcessLayer):
    """Its groups span processes, through Redis's pub/sub. A process hears only the groups that it has a member of.

    A move at a table of four is seven pushes. All that are waiting share one trip to Redis, where channels-redis
    would take one for each. The process's own sockets have them at once, and do not wait for Redis.
    """

    def __init__(self, url: str, prefix: str, timeouts: dict[str, Any]) -> None:
        super().__init__()
        self._url, self._prefix = url, prefix
        # Each push begins with its sender, so that it need not read its own when they come back.
        self._sender = {"sender": secrets.token_hex(8)}
        self._own_start = orjson.dumps(self._sender).removesuffix(b"}")
        self._redis = redis.Redis.from_url(url, **timeouts)
        self.outgoing = BackgroundQueue("pushes", self._send)
        self._listening: asyncio.Task[None] | None = None
        self._has_tried = asyncio.Event()
        self._subscriber: PubSub | None = None  # None while Redis is away

    def publish(self, pushes: Pushes) -> None:
        super().publish(pushes)
        self.outgoing.put(pushes)

    def _send(self, waiting: list[Pushes]) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for pushes in waiting:
            for group, message in pushes:
                pipeline.publish(self._prefix + group, orjson.dumps(self._sender | message))
        pipeline.execute()

    async def group_add(self, group: str, channel: str) -> None:
        self._listening = self._listening or asyncio.create_task(self._keep_listening())
        await self._has_tried.wait()
        is_new = group not in self._groups
        await super().group_add(group, channel)
        if is_new and self._subscriber:
            with suppress(redis.RedisError):  # the next connection subscribes to every group
                await self._subscriber.subscribe(self._prefix + group)

    async def group_discard(self, group: str, channel: str) -> None:
        await super().group_discard(group, channel)
        if group not in self._groups and self._subscriber:
            with suppress(redis.RedisError):
                await self._subscriber.unsubscribe(self._prefix + group)

    async def _keep_listening(self) -> None:
        while True:
            try:
                await self._listen()
            except Exception as error:
                if self._subscriber or not self._has_tried.is_set():
                    logger.warning("Pushes cannot be heard until Redis is back: %r", error)
            self._subscriber = None
            self._has_tried.set()
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)

    async def _listen(self) -> None:
        # Silence is no fault here, so it is left to TCP's keepalive to find a dead connection.
        client = redis.asyncio.Redis.from_url(self._url, socket_keepalive=True, socket_timeout=None)
        async with client, client.pubsub(ignore_subscribe_messages=True) as subscriber:
            async with asyncio.timeout(SECONDS_TO_CONNECT):
                await subscriber.subscribe(self._prefix)  # so that it connects, with no group yet
            self._subscriber = subscriber
            self._has_tried.set()
            if self._groups:
                await subscriber.subscribe(*(self._prefix + group for group in self._groups))
            while True:
                heard = await subscriber.get_message(timeout=None)
                if heard and not heard["data"].startswith(self._own_start):
                    group = heard["channel"].decode().removeprefix(self._prefix)
                    self._deliver([(group, orjson.loads(heard["data"]))])


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def login_group(user_id: int) -> str:
    return f"logins.{user_id}"


def push(group: str, message: dict[str, Any]) -> None:
    get_layer().publish([(group, message)])


def push_news(user_ids: Iterable[int]) -> None:
    """Has their open pages draw again what may have changed: the lobby, a group's page, their banners."""
    get_layer().publish([(user_group(user_id), {"type": "page.changed"}) for user_id in user_ids])
