import asyncio
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import parse_qs

import orjson
from channels.exceptions import StopConsumer
from django.conf import settings
from django.db import Error
from django.utils import translation

from games.connections import open_sockets
from games.consumers.lean import LeanConsumer
from games.refusals import Refused, TooFast
from unosite import faults
from unosite.accounts.models import User
from unosite.accounts.sockets import login_group
from unosite.threads import in_thread

Frame = dict[str, Any]

logger = logging.getLogger(__name__)

TRY_AGAIN_LATER = 1013
NO_LONGER_WELCOME = 4403
TOO_MUCH = 4429

MOST_SOCKETS = 60
MOST_FRAMES, IN_SECONDS = 100, 5
SECONDS_TO_READ = 10
SECONDS_BETWEEN_LOGIN_CHECKS = 60


class UserSocket(LeanConsumer):
    """A socket of JSON frames that only a known user may open."""

    user: User
    language: str
    counted_for: int | None = None
    frames = 0
    frames_since = 0.0
    login_checked_at = 0.0

    async def dispatch(self, message: Frame) -> None:
        try:
            await super().dispatch(message)
        except Error as error:
            if not faults.is_unavailable(error):
                raise
            # Not a refusal, since the move may have been committed: the client reconnects, and sends it again.
            logger.warning("A socket is closed, as the database does not answer: %s", error)
            await self.shut_out(TRY_AGAIN_LATER)

    async def ended(self) -> None:
        if self.counted_for is not None:
            open_sockets[self.counted_for] -= 1
            if not open_sockets[self.counted_for]:
                del open_sockets[self.counted_for]

    async def connect(self) -> None:
        scope: Any = self.scope
        self.user, self.language, self.login_checked_at = scope["user"], scope["language"], time.monotonic()
        if self.user is None:
            await self.close()
            return
        self.counted_for = self.user.pk
        open_sockets[self.user.pk] += 1
        if settings.RATE_LIMITS and open_sockets[self.user.pk] > MOST_SOCKETS:
            await self.accept()
            await self.turn_away(lambda: Refused("too_many_sockets"))
        await self.listen_to(login_group(self.user.pk))
        await self.welcome()

    async def login_changed(self, message: Frame) -> None:
        await self.check_login()

    async def check_login_now_and_then(self) -> None:
        """In case the news of a change was lost."""
        if time.monotonic() - self.login_checked_at > SECONDS_BETWEEN_LOGIN_CHECKS:
            await self.check_login()

    async def check_login(self) -> None:
        scope: Any = self.scope
        self.login_checked_at = time.monotonic()
        user = await in_thread(scope["login"].user)
        if user is None:
            await self.shut_out()
        self.user = user

    async def turn_away(self, refusal: Callable[[], Refused]) -> NoReturn:
        with translation.override(self.language):
            frame = {"type": "refused", "id": None, **refusal().as_json()}
        await self.send_frame(frame)
        await self.shut_out(TOO_MUCH)

    async def shut_out(self, code: int = NO_LONGER_WELCOME) -> NoReturn:
        """Closes the socket, and ends the consumer there and then."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.close(code), timeout=1)
        raise StopConsumer

    async def welcome(self) -> None:
        await self.close()

    def parameter(self, name: str) -> str:
        return parse_qs(self.scope["query_string"].decode("latin-1")).get(name, [""])[0]

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if time.monotonic() - self.frames_since > IN_SECONDS:
            self.frames, self.frames_since = 0, time.monotonic()
        self.frames += 1
        if settings.RATE_LIMITS and self.frames > MOST_FRAMES:
            await self.turn_away(lambda: TooFast(IN_SECONDS))
        try:
            frame = json.loads(text_data or "")
        except (ValueError, RecursionError):
            frame = None
        await self.receive_frame(frame)

    async def receive_frame(self, frame: Any) -> None:
        """`frame` is None for anything but JSON text."""

    async def send_frame(self, frame: Frame) -> None:
        """Pushes pile up behind a client that has stopped reading, so it is not waited for long."""
        try:
            async with asyncio.timeout(SECONDS_TO_READ):
                await self.send(_as_text(frame))
        except TimeoutError:
            logger.warning("A socket is dropped, as its client has stopped reading.")
            await self.shut_out(TRY_AGAIN_LATER)


def _as_text(frame: Frame) -> str:
    try:
        return orjson.dumps(frame).decode()
    except orjson.JSONEncodeError:
        return json.dumps(frame)  # slower, but it can hand back an id that holds half a surrogate pair
