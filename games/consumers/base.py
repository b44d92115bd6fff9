import json
from typing import Any, NoReturn
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from unosite.accounts.models import User
from unosite.accounts.sockets import login_group

Frame = dict[str, Any]

NO_LONGER_WELCOME = 4403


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
        if self.user is None:
            await self.close()
            return
        await self.listen_to(login_group(self.user.pk))
        await self.welcome()

    async def login_changed(self, message: Frame) -> None:
        await self.check_login()

    async def check_login(self) -> None:
        """Heartbeats ask too, in case the news was lost."""
        scope: Any = self.scope
        user = await scope["identify"]()
        if user is None:
            await self.shut_out()
        self.user = user

    async def shut_out(self) -> NoReturn:
        """Closes the socket, and ends the consumer there and then."""
        await self.close(NO_LONGER_WELCOME)
        await self.websocket_disconnect({"type": "websocket.disconnect", "code": NO_LONGER_WELCOME, "reason": None})
        raise AssertionError("`websocket_disconnect` raises StopConsumer")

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
