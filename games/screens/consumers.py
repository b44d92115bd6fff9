"""The TV's socket. It only sends, and asks by itself whether its pairing still holds."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from django.templatetags.static import static

from games.infra.threads import in_thread
from games.screens import scenes, services
from games.screens.scenes import Scene
from games.screens.tables import Sent, read_tables
from games.tables.queries import read_versions
from games.web.sockets import Frame, Socket

SECONDS_BETWEEN_SCENES = 2  # and so how long a pairing can outlast whatever ended it
SECONDS_BETWEEN_MOVES = 0.05
MAX_SOCKETS = 4


class ScreenSocket(Socket):
    """A table's push is only its cue to read that table, so nothing that was meant for a seat can reach it."""

    scene = Scene("", {})
    scene_due_at = 0.0

    async def connect(self) -> None:
        scope: Any = self.scope
        self.secret: str | None = scope["login"].screen
        screen = await in_thread(services.screen_of, self.secret)
        if screen is None:
            await self.close()
            return
        await self.count_for(screen.topic, MAX_SOCKETS)
        self.sent: dict[int, Sent] = {}
        self.moved: set[int] = set()
        self.news = asyncio.Event()
        await self.listen_to(screen.topic)
        await self.accept()
        self.tasks.create_task(self.unless_unavailable(self.keep_showing()))

    async def screen_changed(self, message: Frame) -> None:
        self.scene_due_at = 0
        self.news.set()

    table_left = screen_changed

    async def table_changed(self, message: Frame) -> None:
        self.moved.add(message["common"]["id"])
        self.news.set()

    seat_changed = table_changed

    async def keep_showing(self) -> None:
        while True:
            self.news.clear()
            if time.monotonic() >= self.scene_due_at:
                self.scene_due_at = time.monotonic() + SECONDS_BETWEEN_SCENES
                await self.show_scene()
            await self.show_tables()
            await asyncio.sleep(SECONDS_BETWEEN_MOVES)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.news.wait(), self.scene_due_at - time.monotonic())

    async def show_scene(self) -> None:
        """It is also the sign of life, and makes up for a push that was lost."""
        was, (scene, versions) = self.scene, await in_thread(self.read_scene)
        if scene is None:
            await self.close_with()
        for group in set(was.games.values()) - set(scene.games.values()):
            await self.stop_listening_to(group)
        for group in set(scene.games.values()) - set(was.games.values()):
            await self.listen_to(group)
        self.scene, self.sent = scene, {key: sent for key, sent in self.sent.items() if key in scene.games}
        self.moved |= {key for key, version in versions if key not in self.sent or version != self.sent[key].version}
        html = {"html": scene.html} if scene.html != was.html else {}
        await self.send_frame({"type": "scene", "sprite": static("cards.svg"), **html})

    def read_scene(self) -> tuple[Scene | None, list[tuple[int, int | None]]]:
        if (screen := services.screen_of(self.secret)) is None:
            return None, []
        scene = scenes.scene_of(screen)
        game_ids = list(scene.games)
        return scene, list(zip(game_ids, read_versions(game_ids) if game_ids else [], strict=True))

    async def show_tables(self) -> None:
        game_ids, self.moved = list(self.moved & self.scene.games.keys()), set()
        if game_ids and (changed := await in_thread(lambda: list(read_tables(game_ids, self.sent)))):
            self.sent |= {table["id"]: sent for table, sent in changed}
            await self.send_frame({"type": "tables", "tables": [table for table, _sent in changed]})
