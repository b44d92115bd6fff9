"""Reading a request's body, and answering what is no fault of the request's with something better than a 500."""

import asyncio
import logging
import string
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views import defaults

from games.accounts.middleware import read_login
from games.accounts.models import User
from games.engine.refusals import Code, Refused
from games.infra import faults

PATH_OF_THE_LARGEST_FORM = "/admin/site/thissite/"

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


def with_whole_body(application: Any) -> Any:
    """ASGI middleware. The application starts once the body is in, so that a slow client holds no thread.

    Django would check a body's size only after taking all of it in. It would also cancel a write whose client has gone,
    as with a second tap on a button: the view would have its effect, but with no login saved and no answer kept.
    """

    async def reading(scope: dict[str, Any], receive: Any, send: Any) -> None:
        body = b""
        most = (
            settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            if scope["path"] == PATH_OF_THE_LARGEST_FORM
            else settings.MAX_BODY_BYTES
        )
        message: dict[str, Any] = {"more_body": True}
        while message.get("more_body"):
            message = await receive()
            if message["type"] != "http.request":
                return
            if len(body := body + message.get("body", b"")) > most:
                await _refuse(send)
                return
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Any:
            if unread:
                return unread.pop()
            return await (receive() if scope["method"] in ("GET", "HEAD") else asyncio.Future())

        await application(_fit_for_wsgi(scope, len(body)), receive_again, send)

    return reading


def _fit_for_wsgi(scope: dict[str, Any], length: int) -> dict[str, Any]:
    """WSGI reads no body without a length, takes only ASCII in a query, and cannot tell `_` from `-` in a header."""
    headers = [(name, value) for name, value in scope["headers"] if name != b"content-length" and b"_" not in name]
    query = quote(scope["query_string"], safe=string.punctuation).encode()
    return {**scope, "headers": [*headers, (b"content-length", b"%d" % length)], "query_string": query}


async def _refuse(send: Any) -> None:
    refusal = Refused(Code.TOO_LARGE)
    body = JsonResponse(refusal.as_json()).content
    headers = [(b"content-type", b"application/json"), (b"content-length", str(len(body)).encode())]
    await send({"type": "http.response.start", "status": int(refusal.status), "headers": headers})
    await send({"type": "http.response.body", "body": body})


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
        if faults.is_an_outage(error):
            return answer_to(request, error)
        if isinstance(error, DatabaseError | ObjectDoesNotExist) and _was_closed_meanwhile(request):
            return _as_json(Refused(Code.UNAUTHORIZED)) if request.path.startswith("/api/") else redirect("home")
        return None


def server_error(request: HttpRequest) -> HttpResponse:
    """The database can also be found missing outside any view, as in drawing a 404 or in saving a session."""
    error = sys.exception()
    if isinstance(error, Exception) and faults.is_an_outage(error):
        return answer_to(request, error)
    return defaults.server_error(request)


def _was_closed_meanwhile(request: HttpRequest) -> bool:
    user = getattr(request, "auth", request.user)
    return isinstance(user, User) and not User.objects.filter(pk=user.pk, closing=False).exists()


def _as_json(refusal: Refused) -> HttpResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status)


def answer_to(request: HttpRequest, error: Exception) -> HttpResponse:
    """Raises any error that is not the database's or Redis's being unavailable."""
    if not faults.is_an_outage(error):
        raise error
    logger.warning("A request is answered with 503: %s", faults.for_the_log(error))
    refusal = Refused(Code.UNAVAILABLE)
    if request.path.startswith("/api/"):
        response = _as_json(refusal)
    else:
        response = HttpResponse(render_to_string("503.html", {"message": refusal.message}), status=refusal.status)
    response["Retry-After"] = "1"
    return response
