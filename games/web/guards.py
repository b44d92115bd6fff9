"""Who may open a page, and what a refusal does to it."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from games.accounts import logins
from games.accounts.models import User
from games.engine.refusals import Code, Refused

PageView = Callable[..., HttpResponseBase]


class PlayerRequest(HttpRequest):
    user: User


def explains_refusals(view: PageView) -> PageView:
    """A refused button leads back to the table with the reason; what is forbidden is a 403 or a 404."""

    @wraps(view)
    def explaining(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except Refused as refused:
            if refused.code == Code.NOT_FOUND:
                raise Http404 from None
            if refused.code == Code.SET_ASIDE:
                messages.error(request, refused.message)
                return redirect("home")
            if request.method != "POST" or refused.status == HTTPStatus.FORBIDDEN:
                raise PermissionDenied(refused.message) from None
            messages.error(request, refused.message)
            if "game_id" in arguments:
                return redirect("game", arguments["game_id"])
            return redirect(request.path if "invite" in arguments else page_of_the_button(request))

    return never_cache(explaining)


def not_while_limited(view: PageView) -> PageView:
    """For a button with which someone who was wrongly let in could keep the owner from asking to be let in too."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        refusal = logins.refusal_if_limited(request) if request.method == "POST" else None
        return refusal or view(request, **arguments)

    return guarded


def page_of_the_button(request: HttpRequest) -> str:
    page = request.headers.get("Referer", "")
    return page if "/" in page and url_has_allowed_host_and_scheme(page, request.get_host()) else "home"


def for_players(view: PageView) -> PageView:
    guarded = login_required(explains_refusals(view))

    @wraps(view)
    def logged_in(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method == "POST" and not request.user.is_authenticated:
            return redirect_to_login(
                resolve_url(page_of_the_button(request))
            )  # a button's own address cannot be opened
        return guarded(request, **arguments)

    return logged_in


def user_named(name: str) -> User:
    user = User.named(name)
    if user is None:
        raise Refused(Code.NO_SUCH_USER, name=name)
    return user


def lock_account(user: User, *, is_the_caller: bool = True) -> User:
    """Read afresh, and locked until the transaction ends, so that a closing or a ban falls wholly before or after."""
    found = User.objects.select_for_update(no_key=True).filter(pk=user.pk, closing=False).first()
    if found is None:
        raise Refused(Code.UNAUTHORIZED) if is_the_caller else Refused(Code.NO_SUCH_USER, name=user.username)
    return found
