"""A form that is sent again, by a second tap or a reload, gets its first answer and has no second effect."""

from datetime import timedelta
from typing import TypedDict

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from games.actions.intents import Intent
from games.views.outages import Handler, answer_to

PAGE_ID = "page_id"
# A browser drops the first answer when a second tap replaces its request. Any later repeat is a reload.
SECOND_TAP = timedelta(minutes=2)


class ShownOnce(HttpResponse):
    """A page that answers a form which had its effect, where a redirect would usually do."""


class Answer(TypedDict):
    location: str
    page: str | None
    cookies: str
    browsers: list[str | None]  # by their CSRF cookie, which logging in changes


def answer_repeated_forms(get_response: Handler) -> Handler:
    """Middleware. It stands outside those that set cookies, since a repeated sign-up must still log its player in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path.startswith("/api/") or PAGE_ID not in request.POST:
            return get_response(request)
        fields = sorted(field for field in request.POST.lists() if field[0] != "csrfmiddlewaretoken")
        try:
            return take_once(request, Intent(request.get_full_path(), fields))
        except Error as error:
            return answer_to(request, error)

    def take_once(request: HttpRequest, intent: Intent) -> HttpResponse:
        with intent:
            # Without the second test, another site could hand a visitor the login from a sign-up of its own.
            if intent.earlier and request.COOKIES.get(settings.CSRF_COOKIE_NAME) in intent.earlier["browsers"]:
                return _again(intent.earlier, intent.age)
            response = get_response(request)
            if not intent.earlier and isinstance(response, HttpResponseRedirect | ShownOnce):
                intent.keep(_answer(request, response))
            return response

    return middleware


def _answer(request: HttpRequest, response: HttpResponse) -> Answer:
    before, after = request.COOKIES.get(settings.CSRF_COOKIE_NAME), response.cookies.get(settings.CSRF_COOKIE_NAME)
    return {
        "location": response.get("Location") or request.get_full_path(),
        "page": response.text if isinstance(response, ShownOnce) else None,
        "cookies": response.cookies.output(header="", sep=";"),
        "browsers": [before, after.value if after else before],
    }


def _again(answer: Answer, age: timedelta) -> HttpResponse:
    if age > SECOND_TAP:
        return HttpResponseRedirect(answer["location"])
    response = HttpResponse(answer["page"]) if answer["page"] else HttpResponseRedirect(answer["location"])
    response.cookies.load(answer["cookies"])
    add_never_cache_headers(response)
    return response
