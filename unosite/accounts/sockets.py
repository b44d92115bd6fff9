"""Who is on the other end of a socket: the holder of a token, or of a login cookie from our own pages."""

from functools import partial
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.db import Error, transaction
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import translation

from unosite import faults
from unosite.accounts.models import Token, User
from unosite.courier import push
from unosite.threads import in_thread


class Login(NamedTuple):
    """All that a socket keeps of its handshake, to ask again who its user is."""

    token: str | None = None
    session: str | None = None

    def user(self) -> User | None:
        if user := self._holder():
            _ = user.blocked_names  # read now, since a push must cost no query
        return user

    def _holder(self) -> User | None:
        if self.token is not None:
            return Token.holder(self.token)
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.session)
        user = auth.get_user(request)
        return user if isinstance(user, User) else None


def with_user(application: Any) -> Any:
    """ASGI middleware. It adds `user` (None for a stranger), `login` and `language`."""

    async def identified(scope: dict[str, Any], receive: Any, send: Any) -> None:
        login, language = _read_handshake(scope)
        try:
            user = await in_thread(login.user)
        except Error as error:
            if not faults.is_unavailable(error):
                raise
            await send({"type": "websocket.close", "code": 1013})  # try again later
            return
        # Not a copy, and without the headers: a socket keeps its scope for as long as it is open.
        scope.update(user=user, login=login, language=(user and user.language) or language, headers=[])
        await application(scope, receive, send)

    return identified


def login_group(user_id: int) -> str:
    return f"logins.{user_id}"


def recheck_sockets(user_id: int) -> None:
    """Has each of the user's sockets read them afresh, and close if its login or token is no longer good."""
    transaction.on_commit(partial(push, login_group(user_id), {"type": "login.changed"}))


def _read_handshake(scope: dict[str, Any]) -> tuple[Login, str]:
    request = HttpRequest()
    for name, value in scope["headers"]:
        request.META[f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}"] = value.decode("latin-1")
    request.COOKIES = parse_cookie(request.headers.get("Cookie", ""))
    language = translation.get_language_from_request(request)
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return Login(token=secret), language
    session = request.COOKIES.get(settings.SESSION_COOKIE_NAME) if _is_same_origin(request) else None
    return Login(session=session), language


def _is_same_origin(request: HttpRequest) -> bool:
    """Browsers send our cookie with any site's socket, so the origin must be checked, port included."""
    origin, host = request.headers.get("Origin", ""), request.headers.get("Host", "")
    if settings.SITE_URL and origin == settings.SITE_URL:
        return True
    if urlsplit(settings.SITE_URL).netloc == host:
        return False
    return origin == f"http://{host}" and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
