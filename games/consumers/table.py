import json
from collections.abc import Callable
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils import timezone, translation
from pydantic import ValidationError

from games import pushes
from games.actions import chat, moves
from games.formats.requests import SentChat, SentMove
from games.formats.shapes import explain
from games.formats.views import View
from games.reads import views
from games.refusals import Refused
from unosite.accounts.models import User
from unosite.threads import in_thread

Frame = dict[str, Any]

NO_LONGER_WELCOME = 4403


class TableSocket(AsyncWebsocketConsumer):
    """Takes moves and chat, and sends the user's view after every change."""

    user: User
    game_id: int
    language: str
    version = 0

    async def dispatch(self, message: Frame) -> None:
        """Channels' own `dispatch` first waits for a thread that all sockets share."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        scope: Any = self.scope
        self.user, self.language = scope["user"], scope["language"]
        self.game_id = scope["url_route"]["kwargs"]["game_id"]
        if self.user is None:
            await self.close()
            return
        # Listen before reading, so that no change falls between the two.
        self.groups = [pushes.table_group(self.game_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        if view := await self.read_view():
            await self.accept()
            await self.show(view)
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        match _parse(text_data):
            case {"type": "move"} as frame:
                await self.act(moves.make_move, SentMove, frame.get("move"))
            case {"type": "chat"} as frame:
                await self.act(chat.say, SentChat, frame.get("chat"))
            case {"type": "heartbeat"} as frame:
                await self.heartbeat(frame)
            case {"type": str(kind)}:
                await self.refuse(None, "malformed", cause=f"type: unknown frame {json.dumps(kind[:40])}")
            case _:
                await self.refuse(None, "malformed", cause='A frame is a JSON object, as text, with a "type"')

    async def act(self, action: Callable[[User, int, Any], View], shape: type[SentMove | SentChat], body: Any) -> None:
        sent_id = body.get("id") if isinstance(body, dict) else None
        try:
            sent = shape.model_validate(body)
        except ValidationError as invalid:
            await self.refuse(sent_id, "malformed", cause=explain(invalid.errors()))
            return
        try:
            with translation.override(self.language):
                view = await in_thread(action, self.user, self.game_id, sent)
        except Refused as refused:
            await self.send_frame({"type": "refused", "id": sent_id, **refused.as_json()})
        else:
            await self.send_frame({"type": "ack", "id": sent_id, "version": view["version"]})
            await self.show(view)

    async def refuse(self, sent_id: object, code: str, **details: object) -> None:
        with translation.override(self.language):
            refusal = Refused(code, None, **details).as_json()
        await self.send_frame({"type": "refused", "id": sent_id if isinstance(sent_id, str) else None, **refusal})

    async def heartbeat(self, frame: Frame) -> None:
        """Heals a lost push, and lets the page tell a quiet table from a dead line."""
        if await in_thread(views.version_of, self.game_id) != self.version:
            await self.show(await self.read_view())
        await self.send_frame({"type": "heartbeat", "version": self.version, "now": timezone.now().isoformat()})

    async def table_changed(self, message: Frame) -> None:
        if self.version and message["views"]["common"]["version"] > self.version:
            await self.show(views.view_for(self.user, message["views"]))

    async def table_connected(self, message: Frame) -> None:
        """Only pages care who is connected."""

    async def read_view(self) -> View | None:
        try:
            return await in_thread(views.current_view, self.user, self.game_id)
        except Refused:
            return None

    async def show(self, view: View | None) -> None:
        if view is None:
            self.version = 0
            await self.close(NO_LONGER_WELCOME)
        elif view["version"] > self.version:
            self.version = view["version"]
            await self.send_view(view)

    async def send_view(self, view: View) -> None:
        await self.send_frame({"type": "view", "view": view})

    async def send_frame(self, frame: Frame) -> None:
        if self.version:  # or the socket has been closed
            await self.send(json.dumps(frame, separators=(",", ":")))


def _parse(text: str | None) -> Any:
    try:
        return json.loads(text or "")
    except (ValueError, RecursionError):
        return None


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
