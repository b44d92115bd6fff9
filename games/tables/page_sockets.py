"""The sockets of the site's own pages. Each page has one, and they are not for other programs."""

from typing import Any, Literal

from games.engine.formats.game_view import View
from games.infra import faults, layers
from games.infra.threads import in_thread
from games.models import Game
from games.tables import event_feed, presence, pushes
from games.tables.consumers import TableSocket
from games.tables.presence import Heartbeat, Seen
from games.web.sockets import Frame, UserSocket

FRAMES = "2"  # raise it, here and in `game-socket.js`, when a page left open through an upgrade could not read them


class TellsWhatWaits(UserSocket):
    """It keeps a page's count of the games that wait for its user."""

    waiting: frozenset[int] = frozenset()

    async def start_telling(self) -> None:
        await self.listen_to(layers.user_group(self.user.pk))
        self.waiting = await in_thread(presence.arrive, self.user, self.language, self.parameter("time_zone"))
        await self.tell_waiting()

    async def tell_waiting(self, *, news: bool = False, **more: int) -> None:
        await self.send_frame({"type": "waiting", "games": sorted(self.waiting), "news": news, **more})

    def note_awaited(self, message: Frame) -> None:
        self.waiting = self.waiting | {message["game"]} if message["awaited"] else self.waiting - {message["game"]}

    async def game_changed(self, message: Frame) -> None:
        self.note_awaited(message)
        await self.tell_waiting(news=True)

    async def page_changed(self, message: Frame) -> None:
        await self.tell_waiting(news=True)

    async def game_begun(self, message: Frame) -> None:
        await self.tell_waiting(begun=message["game"])


class MySocket(TellsWhatWaits):
    """For a page that shows no table. Its heartbeats make the user present."""

    async def on_connect(self) -> None:
        await self.accept()
        await self.start_telling()

    async def receive_frame(self, frame: Any) -> None:
        if isinstance(frame, dict) and frame.get("type") == "heartbeat":
            await self.check_login_now_and_then()
            heartbeat = Heartbeat(self.user.pk, is_visible=frame.get("visible") is True)
            self.waiting = (await presence.heartbeats.submit(heartbeat)).waiting
            await self.tell_waiting()


class PageSocket(TableSocket, TellsWhatWaits):
    """For a table's page. It does the jobs of both its bases, and adds the log in words and who is connected.

    The first view is sent whole, and after it only what differs. The frames are numbered, so that a page which has
    lost one knows to connect again.
    """

    shown: View | None = None
    views_sent = 0
    last_sent = seen = seen_stored = Seen()
    visible = False
    read = 0  # the last message that the page has said was read
    end_is_noted = False
    connected: list[int] | None = None

    async def on_connect(self) -> None:
        if self.parameter("version") and self.parameter("frames") != FRAMES:
            await self.accept()
            await self.close_with()  # which leads it to the lobby, and to the scripts of today
        self.last_sent = Seen(self.number("since"), self.number("version"))
        await super().on_connect()
        if self.shown:
            await self.listen_to(pushes.pages_group(self.game_id))
            await self.start_telling()

    def number(self, name: str) -> int:
        text = self.parameter(name)
        return int(text) if text.isdecimal() and len(text) < 10 else 0

    async def on_end(self) -> None:
        await super().on_end()
        if self.connected is not None:
            with faults.if_possible():
                await self.note_seen()
                await self.note_visit(is_last=True)
                if self.room:
                    await self.note_page_heard()
                if self.visible and self.is_alone:
                    await in_thread(presence.note_lone_page, self.user, self.game_id, is_there=False)

    async def login_changed(self, message: Frame) -> None:
        """Blocking someone changes what this user sees of the chat, with no new version."""
        blocked = self.user.blocked_names
        await super().login_changed(message)
        if self.user.blocked_names != blocked and (view := await self.read_view()):
            self.version = view["version"]
            await self.send_view(view)

    async def game_changed(self, message: Frame) -> None:
        if message["game"] == self.game_id:
            self.note_awaited(message)  # the page has it from the view
        else:
            await super().game_changed(message)

    async def send_view(self, view: View) -> None:
        if event_feed.reaches_back_to(view, self.last_sent.move):
            story = event_feed.log_text_since(view, *self.last_sent)
        else:
            story = await in_thread(event_feed.log_text_since, view, *self.last_sent)
        self.last_sent = Seen(event_feed.last_move(view), view["version"])
        if self.visible:
            self.seen = self.last_sent
        view["log"] = []  # the story has it
        frame: Frame = {"type": "view", "view": view}
        if self.shown:
            frame = {"type": "changes", "n": self.views_sent, "changes": changes_between(self.shown, view)}
        self.shown, self.views_sent = view, self.views_sent + 1
        await self.send_frame({**frame, "story": story} if story else frame)
        if view["status"] in Game.OVER:
            await self.note_end_if_seen()

    async def heartbeat(self, frame: Frame) -> None:
        was_visible, self.visible = self.visible, frame.get("visible") is True
        is_waited_for = self.shown is not None and self.shown["paused_by"] == "absence"
        if self.is_alone and (is_waited_for if self.visible else was_visible):
            await in_thread(presence.note_lone_page, self.user, self.game_id, is_there=self.visible)
        elif self.room or (self.visible and (self.is_alone or self.may_cut_over_days)):
            await self.note_page_heard()
        if self.visible:
            self.seen = self.last_sent
        await super().heartbeat(frame)
        waited, heard = self.waiting, await self.note_visit()
        async with self.one_at_a_time:
            if self.waiting is waited and heard.waiting != waited:  # unless a push has said more since
                self.waiting = heard.waiting
                await self.tell_waiting()
        if self.over_days:  # a live game moves on between any two heartbeats, so there it is stored only on leaving
            await self.note_seen()
        await self.note_end_if_seen()
        if type(read := frame.get("read")) is int and self.read < read <= self.version:
            self.read = read
            await in_thread(presence.note_chat_read, self.user, self.game_id, read)

    def heartbeat_frame(self) -> Frame:
        return {**super().heartbeat_frame(), "n": self.views_sent}

    @property
    def over_days(self) -> bool:
        return self.shown is not None and self.shown["pace"] == "days"

    @property
    def is_alone(self) -> bool:
        """In a live game against bots. `deciding.alone` has the last word."""
        view = self.shown
        if view is None or view["status"] not in Game.RUNNING or self.over_days or view["lesson"]:
            return False
        return [seat for seat, player in enumerate(view["players"]) if not player["level"]] == [view["seat"]]

    @property
    def may_cut_over_days(self) -> bool:
        return self.shown is not None and self.over_days and any(move["do"] == "cut" for move in self.shown["legal"])

    @property
    def room(self) -> Literal["filling", "full"] | None:
        """Until the deal, for someone seated."""
        if self.shown is None or self.shown["status"] != "waiting" or self.shown["seat"] is None:
            return None
        return "full" if len(self.shown["players"]) >= self.shown["seats"] else "filling"

    async def note_page_heard(self) -> None:
        await in_thread(presence.note_page_heard, self.user, self.game_id, at_a_full_table=self.room == "full")

    async def note_end_if_seen(self) -> None:
        has_ended = self.shown is not None and self.shown["status"] in Game.OVER
        if has_ended and self.over_days and self.visible and not self.end_is_noted:
            self.end_is_noted = True
            await in_thread(presence.note_end_seen, self.user, self.game_id)

    async def note_seen(self) -> None:
        if self.seen > self.seen_stored and self.shown and self.shown["seat"] is not None:
            self.seen_stored = self.seen
            await in_thread(presence.note_seen, self.user, self.game_id, self.seen)

    async def note_visit(self, *, is_last: bool = False) -> presence.Heard:
        heartbeat = Heartbeat(self.user.pk, self.visible and not is_last, self.game_id, self.channel_name, is_last)
        heard = await presence.heartbeats.submit(heartbeat)
        if heard.connected != self.connected:
            layers.push(pushes.pages_group(self.game_id), {"type": "table.connected", "seats": heard.connected})
        return heard

    async def table_connected(self, message: Frame) -> None:
        if message["seats"] != self.connected:
            self.connected = message["seats"]
            await self.send_frame({"type": "connected", "seats": self.connected})


def changes_between(before: Any, after: Any) -> Frame:
    """The keys of a view that differ. While the seats keep their number, `players` is those of each, by seat."""
    changes = _differing(before, after)
    was, now = before["players"], after["players"]
    if "players" in changes and len(was) == len(now) and was[0].keys() == now[0].keys():
        changes["players"] = {str(at): _differing(was[at], seat) for at, seat in enumerate(now) if seat != was[at]}
    return changes


def _differing(before: Frame, after: Frame) -> Frame:
    return {key: value for key, value in after.items() if key not in before or value != before[key]}
