"""A table's socket, whose frames `docs/api.md` lists."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from django.db import Error
from django.utils import timezone
from pydantic import ValidationError

from games.accounts.models import User
from games.engine.formats import Request, Shape, explain
from games.engine.formats.game_view import View
from games.engine.formats.requests import Sent, SentChat, SentMove, SentOrders, SentPlan
from games.engine.refusals import Code, Refused
from games.infra import faults
from games.infra.threads import Batches, in_thread
from games.tables import game_view, presence, pushes, queries, services
from games.web.sockets import Frame, UserSocket

SECONDS_TO_WAIT_FOR_A_GAME = 8  # PostgreSQL has ended a frozen transaction by then

_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
_moves = Batches(services.try_moves)
# Apart from the rest of a page's heartbeat, whose write or whose trip to Redis must not hold up the answer.
_versions = Batches(queries.read_versions, presence.SECONDS_TO_GATHER)

# By a frame's type, which is also the key of its body.
ACTIONS: dict[str, tuple[type[Shape], Callable[[User, int, Any], View]]] = {
    "move": (SentMove, services.make_move),
    "chat": (SentChat, services.say),
    "orders": (SentOrders, services.set_orders),
    "plan": (SentPlan, services.set_plan),
    "back": (Sent, lambda user, game_id, _: services.come_back(user, game_id)),
    "reflex": (Sent, lambda user, game_id, sent: services.start_reflex(user, game_id, sent.seen)),
}


class TableSocket(UserSocket):
    """Takes moves and chat, and sends the user's view after every change."""

    game_id: int
    version = 0  # the last one sent
    moved_in = 0  # the version of its last move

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
            if unknown := frame.keys() - {"type", kind}:
                Request.model_validate(dict.fromkeys(unknown))  # which has no keys
            sent = shape.model_validate(body)
        except ValidationError as invalid:
            await self.refuse_malformed(sent_id, explain(invalid.errors()))
            return
        # A game has one thread at a time, so that one whose row a frozen process holds cannot take them all.
        give_up_at, view = time.monotonic() + SECONDS_TO_WAIT_FOR_A_GAME, None
        try:
            async with _turns.setdefault(self.game_id, asyncio.Lock()):
                if not (version := await self.try_with_other_tables(sent)):
                    view = await self.do_alone(action, sent, give_up_at)
                    version = view["version"]
        except Refused as refused:
            await self.send_frame({"type": "refused", "id": sent_id, **refused.as_json()})
            return
        if kind == "move" and version > self.moved_in:  # programs that play fast are no flood
            self.moved_in, self.frames = version, self.frames - 1
        await self.send_frame({"type": "ack", "id": sent_id, "version": version})
        if view:  # a repeated id is followed by no push
            await self.show(view)

    async def try_with_other_tables(self, sent: Shape) -> int | None:
        """The version that it made, if it did."""
        if isinstance(sent, SentMove) and sent.do != "resign":
            return await _moves.submit((self.user, self.game_id, sent))
        return None

    async def do_alone(self, action: Callable[[User, int, Any], View], sent: Shape, give_up_at: float) -> View:
        while True:
            try:
                return await in_thread(action, self.user, self.game_id, sent)
            except Error as error:
                if not faults.is_busy(error) or time.monotonic() > give_up_at:
                    raise

    async def refuse_malformed(self, sent_id: str | None, cause: str) -> None:
        await self.send_frame({"type": "refused", "id": sent_id, **Refused(Code.MALFORMED, cause=cause).as_json()})

    async def heartbeat(self, frame: Frame) -> None:
        """It heals a lost push, and lets the client tell a quiet table from a dead line."""
        version = await _versions.submit(self.game_id)
        async with self.one_at_a_time:
            await self.check_login_now_and_then()
            if version is None or version > self.version:
                await self.show(await self.read_view())
            await self.send_frame(self.heartbeat_frame())

    def heartbeat_frame(self) -> Frame:
        return {"type": "heartbeat", "version": self.version, "now": timezone.now().isoformat()}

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
