from typing import Any

from games import pushes
from games.actions.visits import note_heartbeats
from games.consumers.base import SECONDS_TO_GATHER, Frame, UserSocket
from games.runtime import faults
from games.runtime.threads import Batches, in_thread

_heartbeats = Batches(note_heartbeats, SECONDS_TO_GATHER)


class MySocket(UserSocket):
    """Every page has one. It tells which games wait for the user, and its heartbeats make them present."""

    waiting: set[int]

    async def on_connect(self) -> None:
        await self.listen_to(pushes.user_group(self.user.pk))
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
