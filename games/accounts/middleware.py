from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone, translation

from games.accounts import logins
from games.accounts.models import User
from games.accounts.sanctions import ban_message

Handler = Callable[[HttpRequest], HttpResponse]

FOR_PLAY = ("/games/", "/groups/", "/join/", "/tournaments/", "/night/")
# All that could take an account from its owner, or tell where the owner is. It waits for a week after being let in.
NOT_FOR_LIMITED_LOGINS = (
    *(f"/accounts/{page}/" for page in ("email", "password/change", "password/set", "2fa", "sessions")),
    *(f"/settings/{page}" for page in ("tokens/", "telegram/", "name/", "way-back/new/", "close/", "data.json")),
)


class KeepUnknownLogins(SessionMiddleware):
    """Django would delete a cookie whose login it does not know.

    But a site that has lost its data starts again empty, and a visit before the restore must cost nobody their login.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if request.session.is_empty() and not request.session.modified:  # logging out modifies it
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


def read_login(request: HttpRequest) -> None:
    """A ban ends a login without a word, so the first page that finds it ended says why.

    What an open page asks for by itself leaves the session alone, since nobody would read the answer.
    """
    user_id = request.session.get(auth.SESSION_KEY)
    is_by_itself = "X-Redraw" in request.headers or request.method == "HEAD"
    if user_id is not None and is_by_itself and _banned(user_id):
        request.user = AnonymousUser()
    elif not request.user.is_authenticated and user_id is not None and (banned := _banned(user_id)):
        messages.error(request, ban_message(banned))


def _banned(user_id: str) -> User | None:
    return User.objects.filter(pk=user_id, banned_until__gt=timezone.now()).first()


def own_language_and_time_zone(get_response: Handler) -> Handler:
    """A player's settings outrank what their browser asks for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        if not isinstance(user, User):
            return get_response(request)
        if user.language:
            translation.activate(user.language)
        with timezone.override(user.time_zone or None):
            return get_response(request)

    return middleware


def renew_login(get_response: Handler) -> Handler:
    """A login lasts from its last use. It is stored once a day, so that reading pages needs no write."""

    def middleware(request: HttpRequest) -> HttpResponse:
        today = timezone.now().date().isoformat()
        if request.user.is_authenticated and request.session.get("used") != today:
            remember_if_possible(request, "used", today)
        return get_response(request)

    return middleware


def guard_limited_logins(get_response: Handler) -> Handler:
    """Holds an account that was let back in to its limits, and takes the link from a browser that has logged out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(NOT_FOR_LIMITED_LOGINS) and (refusal := logins.refusal_if_limited(request)):
            return refusal
        response = get_response(request)
        link = request.COOKIES.get(logins.LINK_COOKIE)
        if link and not request.user.is_authenticated and logins.owner_of_link(link):  # or a restore may revive it
            response.delete_cookie(logins.LINK_COOKIE, samesite="Lax")
        return response

    return middleware


def note_visits(get_response: Handler) -> Handler:
    """Of an account that has only a name. A page that loads by itself is no visit, nor is a login that is in doubt."""

    def middleware(request: HttpRequest) -> HttpResponse:
        user, by_itself = request.user, "X-Redraw" in request.headers or "unattended" in request.GET
        if isinstance(user, User) and user.name_only and not (user.is_limited or by_itself):
            with suppress(Error):  # a page must open on a full disk too
                User.objects.filter(pk=user.pk).update(last_visit_at=timezone.now())
        return get_response(request)

    return middleware


def remember_if_possible(request: HttpRequest, key: str, value: object) -> None:
    """For a page that must open on a full disk too."""
    request.session[key] = value
    try:
        request.session.save()  # Django saves it again, with the cookie, but would answer a failure with 400
    except (UpdateError, Error):
        request.session.modified = False


def ask_for_a_new_name(get_response: Handler) -> Handler:
    """On the way to any game. What a page fetches is let through, so a table that is open plays on.

    So is a login that may not change the name yet.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        is_a_page = request.method == "GET" and request.headers.get("Accept") != "*/*"
        is_for_play = request.path == "/" or request.path.startswith(FOR_PLAY)
        if (
            is_a_page
            and is_for_play
            and getattr(request.user, "must_rename", False)
            and not getattr(request.user, "is_limited", False)
        ):
            return redirect(reverse("rename", query={"next": request.get_full_path()}))
        return get_response(request)

    return middleware
