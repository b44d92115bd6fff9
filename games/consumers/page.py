from typing import Literal

from games import pushes
from games.actions import visits
from games.consumers.base import SECONDS_TO_GATHER, Frame
from games.consumers.table import TableSocket
from games.formats.views import View
from games.models import Game
from games.reads import story
from games.runtime import faults
from games.runtime.threads import Batches, in_thread

_visits = Batches(visits.note_visits, SECONDS_TO_GATHER)


class PageSocket(TableSocket):
    """What our own pages use: the table's socket, plus the log in words and who is connected."""

    told = 0  # the last move that the page has
    told_version = 0
    seen = 0  # the last that it had while visible
    seen_stored = 0
    visible = False
    over_days = False
    read = 0  # the last message that the page has said was read
    room: Literal["filling", "full"] | None = None  # until the deal, for someone seated
    may_cut = False
    end_is_unseen = False
    connected: list[int] | None = None

    async def on_connect(self) -> None:
        self.told, self.told_version = self.number("since"), self.number("version")
        await super().on_connect()
        await self.listen_to(pushes.pages_group(self.game_id))

    def number(self, name: str) -> int:
        text = self.parameter(name)
        return int(text) if text.isdecimal() and len(text) < 10 else 0

    async def on_end(self) -> None:
        await super().on_end()
        if self.connected is not None:
            with faults.if_possible():
                await self.note_visit(is_open=False)
                if self.room:
                    await self.note_page_heard()

    async def login_changed(self, message: Frame) -> None:
        """Blocking someone changes what this user sees of the chat, with no new version."""
        blocked = self.user.blocked_names
        await super().login_changed(message)
        if self.user.blocked_names != blocked and (view := await self.read_view()):
            self.version = view["version"]
            await self.send_view(view)

    async def heartbeat(self, frame: Frame) -> None:
        self.visible = frame.get("visible") is True
        if self.room or (self.visible and self.may_cut):
            await self.note_page_heard()
        await super().heartbeat(frame)
        if self.visible:
            self.seen = self.told
        await self.note_visit(is_open=True)
        await self.note_end_if_seen()
        if type(read := frame.get("read")) is int and self.read < read <= self.version:
            self.read = read
            await in_thread(visits.note_chat_read, self.user, self.game_id, read)

    async def note_page_heard(self) -> None:
        await in_thread(visits.note_page_heard, self.user, self.game_id, at_a_full_table=self.room == "full")

    async def send_view(self, view: View) -> None:
        if story.reaches_back_to(view, self.told):
            news = story.story_since(view, self.told, self.told_version)
        else:
            news = await in_thread(story.story_since, view, self.told, self.told_version)
        self.told, self.told_version = story.last_move(view), view["version"]
        self.over_days = view["pace"] == "days"
        is_full = len(view["players"]) >= view["seats"]
        self.room = None if view["status"] != "waiting" or view["seat"] is None else "full" if is_full else "filling"
        self.may_cut = self.over_days and any(move["do"] == "cut" for move in view["legal"])
        self.end_is_unseen = self.over_days and view["status"] in Game.OVER
        if self.visible:
            self.seen = self.told
        await self.send_frame({"type": "view", "view": view, "story": news})
        await self.note_end_if_seen()

    async def note_end_if_seen(self) -> None:
        if self.end_is_unseen and self.visible:
            self.end_is_unseen = False
            await in_thread(visits.note_end_seen, self.user, self.game_id)

    async def note_visit(self, *, is_open: bool) -> None:
        # A live game moves on between any two heartbeats, so there it is stored only on leaving.
        seen = self.seen if self.seen > self.seen_stored and (self.over_days or not is_open) else 0
        seats = await _visits.submit(visits.Visit(self.user, self.game_id, self.channel_name, is_open, seen))
        self.seen_stored = max(self.seen_stored, seen)
        if seats != self.connected:
            pushes.push(pushes.pages_group(self.game_id), {"type": "table.connected", "seats": seats})

    async def table_connected(self, message: Frame) -> None:
        if message["seats"] != self.connected:
            self.connected = message["seats"]
            await self.send_frame({"type": "connected", "seats": self.connected})
