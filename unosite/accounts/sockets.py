"""Who is on the other end of a socket: the holder of a token, or of a login cookie from our own pages."""

from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import translation

from unosite.accounts.models import Token, User
from unosite.courier import push
from unosite.threads import in_thread


def with_user(application: Any) -> Any:
    """ASGI middleware. It adds `user` (None for a stranger), `language`, and `identify` to ask for the user again."""

    async def identified(scope: dict[str, Any], receive: Any, send: Any) -> None:
        request = _handshake(scope)

        async def identify() -> User | None:
            return await in_thread(_user_with_blocks, request)

        user = await identify()
        language = (user and user.language) or translation.get_language_from_request(request)
        await application({**scope, "user": user, "language": language, "identify": identify}, receive, send)

    return identified


def login_group(user_id: int) -> str:
    return f"logins.{user_id}"


def recheck_sockets(user_id: int) -> None:
    """Has each of the user's sockets read them afresh, and close if its login or token is no longer good."""
    transaction.on_commit(partial(push, login_group(user_id), {"type": "login.changed"}))


def _user_with_blocks(request: HttpRequest) -> User | None:
    if user := _user(request):
        _ = user.blocked_names  # read now, since a push must cost no query
    return user


def _handshake(scope: dict[str, Any]) -> HttpRequest:
    request = HttpRequest()
    for name, value in scope["headers"]:
        request.META[f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}"] = value.decode("latin-1")
    request.COOKIES = parse_cookie(request.headers.get("Cookie", ""))
    return request


def _user(request: HttpRequest) -> User | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return Token.holder(secret)
    if not _is_same_origin(request):
        return None
    sessions = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = sessions(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    user = auth.get_user(request)
    return user if isinstance(user, User) else None


def _is_same_origin(request: HttpRequest) -> bool:
    """Browsers send our cookie with any site's socket, so the origin must be checked, port included."""
    origin, host = request.headers.get("Origin", ""), request.headers.get("Host", "")
    if settings.SITE_URL and origin == settings.SITE_URL:
        return True
    if urlsplit(settings.SITE_URL).netloc == host:
        return False
    return origin == f"http://{host}" and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
