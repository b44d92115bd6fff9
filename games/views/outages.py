"""What is no fault of the request's gets no 500: a database that cannot be had, or an account closed meanwhile."""

import logging
import sys
from collections.abc import Callable

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views import defaults

from games.refusals import Code, Refused
from games.runtime import faults
from unosite.accounts.middleware import read_login
from unosite.accounts.models import User

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


class AnswerOutages:
    """Middleware. It also reads the login first, since Django turns any later middleware's error into a 500."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            read_login(request)
        except Exception as error:
            return answer_to(request, error)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if faults.is_unavailable(error):
            return answer_to(request, error)
        if isinstance(error, DatabaseError | ObjectDoesNotExist) and _was_closed_meanwhile(request):
            return _as_json(Refused(Code.UNAUTHORIZED)) if request.path.startswith("/api/") else redirect("home")
        return None


def server_error(request: HttpRequest) -> HttpResponse:
    """The database can also be found missing outside any view, as in drawing a 404 or in saving a session."""
    error = sys.exception()
    if isinstance(error, Exception) and faults.is_unavailable(error):
        return answer_to(request, error)
    return defaults.server_error(request)


def _was_closed_meanwhile(request: HttpRequest) -> bool:
    user = getattr(request, "auth", request.user)
    return isinstance(user, User) and not User.objects.filter(pk=user.pk, closing=False).exists()


def _as_json(refusal: Refused) -> HttpResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status)


def answer_to(request: HttpRequest, error: Exception) -> HttpResponse:
    """Raises any error that is not the database's being unavailable."""
    if not faults.is_unavailable(error):
        raise error
    logger.warning("A request is answered with 503: %s", str(error).partition("\n")[0])
    refusal = Refused(Code.UNAVAILABLE)
    if request.path.startswith("/api/"):
        response = _as_json(refusal)
    else:
        response = HttpResponse(render_to_string("503.html", {"message": refusal.message}), status=refusal.status)
    response["Retry-After"] = "1"
    return response
