"""While the database cannot be had, the answer is a quick 503 that says so."""

import logging
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from games.refusals import Refused
from unosite import faults

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


class AnswerOutages:
    """Middleware. It also reads the login first, since Django turns any later middleware's error into a 500."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _ = request.user.pk
        except Exception as error:
            return answer_to(request, error)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return answer_to(request, error) if faults.is_unavailable(error) else None


def answer_to(request: HttpRequest, error: Exception) -> HttpResponse:
    """Raises any error that is not the database's being unavailable."""
    if not faults.is_unavailable(error):
        raise error
    logger.warning("A request is answered with 503: %s", str(error).partition("\n")[0])
    refusal = Refused("unavailable")
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse(refusal.as_json())
    else:
        response = HttpResponse(render_to_string("503.html", {"message": refusal.message}))
    response.status_code, response["Retry-After"] = refusal.status, "1"
    return response
