"""A table's two sockets, and the one that tells a user which games wait. `docs/api.md` lists their frames."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any, Literal, cast
from weakref import WeakValueDictionary

from django.db import Error
from django.utils import timezone
from pydantic import ValidationError

from games.accounts.models import User
from games.engine.formats import Request, Shape, explain
from games.engine.formats.game_view import View
from games.engine.formats.requests import Sent, SentChat, SentMove, SentOrders, SentPlan
from games.engine.refusals import Code, Refused
from games.infra import faults, layers
from games.infra.threads import Batches, in_thread
from games.models import Game
from games.tables import event_feed, game_view, presence, pushes, services
from games.tables.presence import note_heartbeats
from games.web.sockets import SECONDS_TO_GATHER, Frame, UserSocket

SECONDS_TO_WAIT_FOR_A_GAME = 8  # PostgreSQL has ended a frozen transaction by then

_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
_moves = Batches(services.try_moves)
_versions = Batches(game_view.versions_of, SECONDS_TO_GATHER)

# By a frame's type, which is also the key of its body.
ACTIONS: dict[str, tuple[type[Shape], Callable[[User, int, Any], View]]] = {
    "move": (SentMove, services.make_move),
    "chat": (SentChat, services.say),
    "orders": (SentOrders, services.set_orders),
    "plan": (SentPlan, services.set_plan),
    "back": (Sent, lambda user, game_id, _: services.come_back(user, game_id)),
    "reflex": (Sent, lambda user, game_id, sent: services.start_reflex(user, game_id, sent.seen)),
}

_visits = Batches(presence.note_visits, SECONDS_TO_GATHER)

_heartbeats = Batches(note_heartbeats, SECONDS_TO_GATHER)


class TableSocket(UserSocket):
    """Takes moves and chat, and sends the user's view after every change."""

    game_id: int
    version = 0  # the last one sent

    async def on_connect(self) -> None:
        self.game_id = self.scope["url_route"]["kwargs"]["game_id"]
        # Listen before reading, so that no change falls between the two.
        await self.listen_to(pushes.seat_group(self.game_id, self.user.pk))
        if view := await self.read_view():
            await self.accept()
            await self.show(view)
        else:
            await self.close()

    async def receive_frame(self, frame: Any) -> None:
        match frame:
            case {"type": str(kind)} if kind in ACTIONS:
                await self.act(kind, frame)
            case {"type": "heartbeat"}:
                # It waits for others to share its queries with, and no move or push may wait with it.
                self.tasks.create_task(self.unless_unavailable(self.heartbeat(frame)))
            case {"type": str(kind)}:
                await self.refuse_malformed(None, f"type: unknown frame {json.dumps(kind[:40])}")
            case _:
                await self.refuse_malformed(None, 'A frame is a JSON object, as text, with a "type"')

    async def act(self, kind: str, frame: Frame) -> None:
        (shape, action), body = ACTIONS[kind], frame.get(kind, {})
        sent_id = body["id"] if isinstance(body, dict) and isinstance(body.get("id"), str) else None
        try:
            Request.model_validate(dict.fromkeys(frame.keys() - {"type", kind}))  # which has no keys
            sent = shape.model_validate(body)
        except ValidationError as invalid:
            await self.refuse_malformed(sent_id, explain(invalid.errors()))
            return
        try:
            view = await self.in_its_turn(action, sent)
        except Refused as refused:
            await self.send_frame({"type": "refused", "id": sent_id, **refused.as_json()})
        else:
            await self.send_frame({"type": "ack", "id": sent_id, "version": view["version"]})
            await self.show(view)

    async def in_its_turn(self, action: Callable[[User, int, Any], View], sent: Shape) -> View:
        """A game has one thread at a time, so that one whose row a frozen process holds cannot take them all."""
        give_up_at = time.monotonic() + SECONDS_TO_WAIT_FOR_A_GAME
        async with _turns.setdefault(self.game_id, asyncio.Lock()):
            is_a_move = isinstance(sent, SentMove) and sent.do != "resign"
            if is_a_move and (view := await _moves.submit((self.user, self.game_id, cast(SentMove, sent)))):
                return view
            while True:
                try:
                    return await in_thread(action, self.user, self.game_id, sent)
                except Error as error:
                    if not faults.is_busy(error) or time.monotonic() > give_up_at:
                        raise

    async def refuse_malformed(self, sent_id: str | None, cause: str) -> None:
        await self.send_frame({"type": "refused", "id": sent_id, **Refused(Code.MALFORMED, cause=cause).as_json()})

    async def heartbeat(self, frame: Frame) -> None:
        """Heals a lost push, and lets the page tell a quiet table from a dead line."""
        version = await _versions.submit(self.game_id)
        async with self.one_at_a_time:
            await self.check_login_now_and_then()
            if version is None or version > self.version:
                await self.show(await self.read_view())
            await self.send_frame({"type": "heartbeat", "version": self.version, "now": timezone.now().isoformat()})

    async def table_changed(self, message: Frame) -> None:
        common, own = message["common"], message["own"]
        # A spectator's view may still reach someone who has just sat down.
        if common["version"] > self.version and (own["seat"] is not None or self.is_spectator):
            await self.show(game_view.joined(self.user, common, own))

    async def seat_changed(self, message: Frame) -> None:
        """The user's plan or try has changed. That is secret, so it comes with no new version."""
        if message["common"]["version"] >= self.version:
            self.version = message["common"]["version"]
            await self.send_view(game_view.joined(self.user, message["common"], message["own"]))

    async def check_login(self) -> None:
        await super().check_login()
        if self.is_spectator:  # perhaps as a member of a group, which they may have left
            await self.show(await self.read_view())

    async def table_left(self, message: Frame) -> None:
        await self.show(await self.read_view())

    @property
    def is_spectator(self) -> bool:
        return pushes.spectators_group(self.game_id) in self.listening_to

    async def read_view(self) -> View | None:
        """None for a table that the user may not see."""
        try:
            view = await in_thread(game_view.current_view, self.user, self.game_id)
        except Refused:
            return None
        if view["seat"] is None and not self.is_spectator:
            await self.listen_to(pushes.spectators_group(self.game_id))
            return await self.read_view()  # again, for a change that came before the listening
        return view

    async def show(self, view: View | None) -> None:
        if view is None:
            await self.close_with()
        if view["version"] > self.version:
            if view["seat"] is not None and self.is_spectator:
                await self.stop_listening_to(pushes.spectators_group(self.game_id))
            self.version = view["version"]
            await self.send_view(view)

    async def send_view(self, view: View) -> None:
        await self.send_frame({"type": "view", "view": view})


class PageSocket(TableSocket):
    """What our own pages use: the table's socket, plus the log in words and who is connected."""

    last_move_sent = 0  # the last move that the page has
    last_version_sent = 0
    seen = seen_stored = presence.Seen()
    visible = False
    over_days = False
    read = 0  # the last message that the page has said was read
    room: Literal["filling", "full"] | None = None  # until the deal, for someone seated
    may_cut = False
    end_is_unseen = False
    connected: list[int] | None = None

    async def on_connect(self) -> None:
        self.last_move_sent, self.last_version_sent = self.number("since"), self.number("version")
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
            self.seen = presence.Seen(self.last_move_sent, self.last_version_sent)
        await self.note_visit(is_open=True)
        await self.note_end_if_seen()
        if type(read := frame.get("read")) is int and self.read < read <= self.version:
            self.read = read
            await in_thread(presence.note_chat_read, self.user, self.game_id, read)

    async def note_page_heard(self) -> None:
        await in_thread(presence.note_page_heard, self.user, self.game_id, at_a_full_table=self.room == "full")

    async def send_view(self, view: View) -> None:
        if event_feed.reaches_back_to(view, self.last_move_sent):
            news = event_feed.log_text_since(view, self.last_move_sent, self.last_version_sent)
        else:
            news = await in_thread(event_feed.log_text_since, view, self.last_move_sent, self.last_version_sent)
        self.last_move_sent, self.last_version_sent = event_feed.last_move(view), view["version"]
        self.over_days = view["pace"] == "days"
        is_full = len(view["players"]) >= view["seats"]
        self.room = None if view["status"] != "waiting" or view["seat"] is None else "full" if is_full else "filling"
        self.may_cut = self.over_days and any(move["do"] == "cut" for move in view["legal"])
        self.end_is_unseen = self.over_days and view["status"] in Game.OVER
        if self.visible:
            self.seen = presence.Seen(self.last_move_sent, self.last_version_sent)
        await self.send_frame({"type": "view", "view": view, "story": news})
        await self.note_end_if_seen()

    async def note_end_if_seen(self) -> None:
        if self.end_is_unseen and self.visible:
            self.end_is_unseen = False
            await in_thread(presence.note_end_seen, self.user, self.game_id)

    async def note_visit(self, *, is_open: bool) -> None:
        # A live game moves on between any two heartbeats, so there it is stored only on leaving.
        seen = self.seen if self.seen > self.seen_stored and (self.over_days or not is_open) else None
        seats = await _visits.submit(presence.Visit(self.user, self.game_id, self.channel_name, is_open, seen))
        self.seen_stored = seen or self.seen_stored
        if seats != self.connected:
            layers.push(pushes.pages_group(self.game_id), {"type": "table.connected", "seats": seats})

    async def table_connected(self, message: Frame) -> None:
        if message["seats"] != self.connected:
            self.connected = message["seats"]
            await self.send_frame({"type": "connected", "seats": self.connected})


class MySocket(UserSocket):
    """Every page has one. It tells which games wait for the user, and its heartbeats make them present."""

    waiting: set[int]

    async def on_connect(self) -> None:
        await self.listen_to(layers.user_group(self.user.pk))
        with faults.if_possible():
            await in_thread(self.user.note_browser, self.language, self.parameter("time_zone"))
        await self.accept()
        await self.read_waiting()

    async def receive_frame(self, frame: Any) -> None:
        if isinstance(frame, dict) and frame.get("type") == "heartbeat":
            await self.check_login_now_and_then()
            await self.read_waiting(is_present=frame.get("visible") is True)

    async def read_waiting(self, *, is_present: bool = False) -> None:
        self.waiting = set(await _heartbeats.submit((self.user.pk, is_present)))
        await self.send_frame({"type": "waiting", "games": sorted(self.waiting), "news": False})

    async def game_changed(self, message: Frame) -> None:
        (self.waiting.add if message["awaited"] else self.waiting.discard)(message["game"])
        await self.page_changed(message)

    async def page_changed(self, message: Frame) -> None:
        await self.send_frame({"type": "waiting", "games": sorted(self.waiting), "news": True})

    async def game_begun(self, message: Frame) -> None:
        frame = {"type": "waiting", "games": sorted(self.waiting), "news": False, "begun": message["game"]}
        await self.send_frame(frame)
