import json
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from unosite.accounts.models import User

Frame = dict[str, Any]


class UserSocket(AsyncWebsocketConsumer):
    """A socket of JSON frames that only a known user may open."""

    user: User
    language: str

    async def dispatch(self, message: Frame) -> None:
        """Channels' own `dispatch` first waits for a thread that all sockets share."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        scope: Any = self.scope
        self.user, self.language, self.groups = scope["user"], scope["language"], []
        await (self.welcome() if self.user else self.close())

    async def welcome(self) -> None:
        await self.close()

    async def listen_to(self, group: str) -> None:
        self.groups = [*(self.groups or []), group]
        await self.channel_layer.group_add(group, self.channel_name)

    def parameter(self, name: str) -> str:
        return parse_qs(self.scope["query_string"].decode("latin-1")).get(name, [""])[0]

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            frame = json.loads(text_data or "")
        except (ValueError, RecursionError):
            frame = None
        await self.receive_frame(frame)

    async def receive_frame(self, frame: Any) -> None:
        """`frame` is None for anything but JSON text."""

    async def send_frame(self, frame: Frame) -> None:
        await self.send(json.dumps(frame, separators=(",", ":")))
