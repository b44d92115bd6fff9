"""What all sockets share. The other end holds a token, or a login cookie from our own pages."""

import asyncio
import json
import logging
import time
import traceback
from collections.abc import Awaitable, Hashable
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple, NoReturn
from urllib.parse import parse_qs, urlsplit

import orjson
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.db import Error
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import translation

from games.accounts.models import Token, User
from games.engine.refusals import Code, Refused, TooFast
from games.infra import faults
from games.infra.layers import get_layer, login_group
from games.infra.process import open_sockets
from games.infra.threads import in_thread

Frame = dict[str, Any]

logger = logging.getLogger(__name__)

TRY_AGAIN_LATER = 1013
FORBIDDEN = 4403
TOO_MUCH = 4429

SCREEN_COOKIE = "tv"

MAX_SOCKETS = 60
MAX_FRAMES, IN_SECONDS = 100, 5
SECONDS_TO_READ = 10
SECONDS_BETWEEN_LOGIN_CHECKS = 60


class Login(NamedTuple):
    """All that a socket keeps of its handshake, to ask again who its user is."""

    token: str | None = None
    session: str | None = None
    screen: str | None = None  # a TV's secret, which is no user's

    def user(self) -> User | None:
        if user := self._holder():
            _ = user.blocked_names  # read now, since a push must cost no query
        return user

    def _holder(self) -> User | None:
        if self.token is not None:
            return Token.holder(self.token)
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.session)
        # Django would delete a login that has ended, and the next page could then not say why it did.
        request.session.flush = request.session.clear
        user = auth.get_user(request)
        return user if isinstance(user, User) else None


def read_handshake(scope: dict[str, Any]) -> tuple[Login, str]:
    """The login that it offers, and the browser's language."""
    request = HttpRequest()
    for name, value in scope["headers"]:
        request.META[f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}"] = value.decode("latin-1")
    request.COOKIES = parse_cookie(request.headers.get("Cookie", ""))
    language = translation.get_language_from_request(request)
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return Login(token=secret), language
    cookies = request.COOKIES if _is_same_origin(request) else {}
    return Login(session=cookies.get(settings.SESSION_COOKIE_NAME), screen=cookies.get(SCREEN_COOKIE)), language


def _is_same_origin(request: HttpRequest) -> bool:
    """Browsers send our cookie with any site's socket, so the origin must be checked, port included."""
    origin, host = request.headers.get("Origin", ""), request.headers.get("Host", "")
    if settings.SITE_URL and origin == settings.SITE_URL:
        return True
    if urlsplit(settings.SITE_URL).netloc == host:
        return False
    return origin == f"http://{host}" and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


def with_user(application: Any) -> Any:
    """ASGI middleware. It adds `user` (None for a stranger), `login` and `language`."""

    async def identified(scope: dict[str, Any], receive: Any, send: Any) -> None:
        login, language = read_handshake(scope)
        try:
            user = await in_thread(login.user)
        except Error as error:
            if not faults.is_unavailable(error):
                raise
            await send({"type": "websocket.close", "code": TRY_AGAIN_LATER})
            return
        # Not a copy, and without the headers: a socket keeps its scope for as long as it is open.
        scope.update(user=user, login=login, language=(user and user.language) or language, headers=[])
        await application(scope, receive, send)

    return identified


class Socket(AsyncWebsocketConsumer):
    """A socket of JSON frames."""

    base_send: Any
    counted_for: Hashable = None
    frames = 0
    frames_since = 0.0
    sending_since: float | None = None
    watchdog: asyncio.TimerHandle | None = None
    listening_to: tuple[str, ...] = ()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """In place of Channels' own loop, which took a tenth of a move's CPU and 3 KB of each socket in `make bench`.

        It also cleans up however the socket ends, and a client may go in the middle of a push.
        """
        self.scope, self.base_send = scope, send
        translation.activate(scope["language"])  # for this socket's tasks alone
        self.channel_name, self.one_at_a_time = await get_layer().new_channel(), asyncio.Lock()
        try:
            async with asyncio.TaskGroup() as self.tasks:
                self.tasks.create_task(self.take_pushes())
                while True:
                    await self.dispatch(await receive())
        except* (StopConsumer, OSError) as ended:  # a server raises the second for a send to a client that has gone
            # Python 3.11's task group leaves a cycle, which keeps the socket until a collection stops every table.
            traceback.clear_frames(ended.__traceback__)
        finally:
            get_layer().close_channel(self.channel_name)
            if self.watchdog:
                self.watchdog.cancel()
            try:
                await self.on_end()
            finally:
                for group in self.listening_to:
                    await self.stop_listening_to(group)

    async def take_pushes(self) -> None:
        layer = get_layer()
        while True:
            await self.dispatch(await layer.receive(self.channel_name))

    async def dispatch(self, message: Frame) -> None:
        """Channels' own first waits for a thread that all sockets share, to tidy connections that we never open."""
        async with self.one_at_a_time:
            await self.unless_unavailable(getattr(self, message["type"].replace(".", "_"))(message))

    async def unless_unavailable(self, work: Awaitable[None]) -> None:
        try:
            await work
        except Error as error:
            if not faults.is_unavailable(error):
                raise
            # Not a refusal, since the move may have been committed: the client reconnects, and sends it again.
            logger.warning("A socket is closed, as the database does not answer: %s", error)
            await self.close_with(TRY_AGAIN_LATER)

    async def accept(self, *args: Any, **kwargs: Any) -> None:
        await super().accept(*args, **kwargs)
        # If the client has just gone, uvicorn takes a frame for a mistake of ours until the loop has had a turn.
        await asyncio.sleep(0)

    async def listen_to(self, group: str) -> None:
        self.listening_to += (group,)
        await get_layer().group_add(group, self.channel_name)

    async def stop_listening_to(self, group: str) -> None:
        self.listening_to = tuple(other for other in self.listening_to if other != group)
        await get_layer().group_discard(group, self.channel_name)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def count_for(self, owner: Hashable, most: int) -> None:
        self.counted_for = owner
        open_sockets[owner] += 1
        if settings.RATE_LIMITS and open_sockets[owner] > most:
            await self.accept()
            await self.turn_away(Refused(Code.TOO_MANY_SOCKETS))

    async def on_end(self) -> None:
        """Called once, whatever ended the socket."""
        if self.counted_for is not None:
            open_sockets[self.counted_for] -= 1
            if not open_sockets[self.counted_for]:
                del open_sockets[self.counted_for]

    async def turn_away(self, refusal: Refused) -> NoReturn:
        await self.send_frame({"type": "refused", "id": None, **refusal.as_json()})
        await self.close_with(TOO_MUCH)

    async def close_with(self, code: int = FORBIDDEN) -> NoReturn:
        """Closes the socket, and ends the consumer there and then."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.close(code), timeout=1)
        raise StopConsumer

    def parameter(self, name: str) -> str:
        return parse_qs(self.scope["query_string"].decode("latin-1")).get(name, [""])[0]

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if time.monotonic() - self.frames_since > IN_SECONDS:
            self.frames, self.frames_since = 0, time.monotonic()
        self.frames += 1
        if settings.RATE_LIMITS and self.frames > MAX_FRAMES:
            await self.turn_away(TooFast(IN_SECONDS))
        try:
            frame = json.loads(text_data or "")
        except (ValueError, RecursionError):
            frame = None
        await self.receive_frame(frame)

    async def receive_frame(self, frame: Any) -> None:
        """`frame` is None for anything but JSON text."""

    async def send_frame(self, frame: Frame) -> None:
        self.sending_since = time.monotonic()
        self.watchdog = self.watchdog or asyncio.get_running_loop().call_later(SECONDS_TO_READ, self.check_reading)
        await self.base_send({"type": "websocket.send", "text": _as_text(frame)})
        self.sending_since = None

    def check_reading(self) -> None:
        """Pushes pile up behind a client that has stopped reading. A timeout for each frame costs 3% of a move."""
        self.watchdog = None
        if self.sending_since is None:
            return
        if (left := self.sending_since + SECONDS_TO_READ - time.monotonic()) > 0:
            self.watchdog = asyncio.get_running_loop().call_later(left, self.check_reading)
        else:
            logger.warning("A socket is dropped, as its client has stopped reading.")
            self.tasks.create_task(self.close_with(TRY_AGAIN_LATER))


class UserSocket(Socket):
    """One that only a known user may open."""

    user: User
    language: str
    login_checked_at = 0.0

    async def connect(self) -> None:
        scope: Any = self.scope
        self.user, self.language, self.login_checked_at = scope["user"], scope["language"], time.monotonic()
        if self.user is None:
            await self.close()
            return
        await self.count_for(self.user.pk, MAX_SOCKETS)
        await self.listen_to(login_group(self.user.pk))
        await self.on_connect()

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
            await self.close_with()
        self.user = user

    async def on_connect(self) -> None:
        await self.close()


def _as_text(frame: Frame) -> str:
    try:
        return orjson.dumps(frame).decode()
    except orjson.JSONEncodeError:
        return json.dumps(frame)  # slower, but it can hand back an id that holds half a surrogate pair
