"""Who is on the other end of a socket: the holder of a token, or of a login cookie from our own pages."""

from functools import partial
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import translation

from unosite.accounts.models import Token, User

login_changed = Signal()  # sent with `user_id`, after the commit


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
        # Django would delete a login that has ended, and the next page could then not say why it did.
        request.session.flush = request.session.clear
        user = auth.get_user(request)
        return user if isinstance(user, User) else None


def recheck_sockets(user_id: int) -> None:
    """Has each of the user's sockets read them afresh, and close if its login or token is no longer good."""
    transaction.on_commit(partial(login_changed.send, User, user_id=user_id))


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
