from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from games.refusals import Refused
from unosite.accounts.models import User

PageView = Callable[..., HttpResponse]


class PlayerRequest(HttpRequest):
    user: User


def explains_refusals(view: PageView) -> PageView:
    """A refused button leads back to the table with the reason; what is forbidden is a 403 or a 404."""

    @wraps(view)
    def explaining(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refused as refused:
            if refused.code == "not_found":
                raise Http404 from None
            if request.method != "POST" or refused.status == HTTPStatus.FORBIDDEN:
                raise PermissionDenied(refused.message) from None
            messages.error(request, refused.message)
            if "game_id" in arguments:
                return redirect("game", arguments["game_id"])
            return redirect(request.path if arguments else page_of_the_button(request))

    return never_cache(explaining)


def page_of_the_button(request: HttpRequest) -> str:
    page = request.headers.get("Referer", "")
    return page if "/" in page and url_has_allowed_host_and_scheme(page, request.get_host()) else "home"


def for_players(view: PageView) -> PageView:
    return login_required(explains_refusals(view))
