"""A form or a call that is sent again, to whichever process, gets its first answer and has no second effect."""

import json
import time
from base64 import urlsafe_b64encode
from datetime import timedelta
from typing import Any, Self, TypedDict

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import salted_hmac

from games.infra.threads import release_connection
from games.models import IdempotencyKey
from games.web.middleware import Handler, answer_to

KEPT_FOR = timedelta(days=7)
MAX_REQUEST_TIME = timedelta(minutes=3)  # an older one with no outcome died with its process
SECONDS_BETWEEN_LOOKS = 0.05

PAGE_ID = "page_id"
# A browser drops the first answer when a second tap replaces its request. Any later repeat is a reload.
SECOND_TAP = timedelta(minutes=2)


class IdempotentRequest:
    """A block that only the first of several like requests has to itself. The others wait, and get its outcome.

    If the first leaves without calling `keep`, it had no effect, and the next request is taken as the first. An outcome
    can hold a login or a token, so it is encrypted with a key that only the request itself gives.
    """

    earlier: Any = None  # the first request's outcome, when this one is a repeat
    age = timedelta()

    def __init__(self, *request: object) -> None:
        key, secret = (salted_hmac(f"intent.{use}", json.dumps(request), algorithm="sha256") for use in ("key", "box"))
        self._key, self._box = key.hexdigest(), Fernet(urlsafe_b64encode(secret.digest()))
        self._unsettled = False

    def __enter__(self) -> Self:
        while True:
            stored, self._unsettled = IdempotencyKey.objects.get_or_create(
                key=self._key, defaults={"at": timezone.now()}
            )
            self.age = timezone.now() - stored.at
            if stored.outcome:
                self.earlier = json.loads(self._box.decrypt(stored.outcome))
            if stored.outcome or self._unsettled:
                return self
            if self.age > MAX_REQUEST_TIME:
                IdempotencyKey.objects.filter(key=self._key, at=stored.at, outcome="").delete()
            else:
                release_connection()
                time.sleep(SECONDS_BETWEEN_LOOKS)

    def keep(self, outcome: object) -> None:
        self._unsettled = False
        sealed = self._box.encrypt(json.dumps(outcome).encode()).decode()
        IdempotencyKey.objects.filter(key=self._key).update(outcome=sealed, at=timezone.now())

    def __exit__(self, *error: object) -> None:
        if self._unsettled:
            IdempotencyKey.objects.filter(key=self._key).delete()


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
            return take_once(request, IdempotentRequest(request.get_full_path(), fields))
        except Error as error:
            return answer_to(request, error)

    def take_once(request: HttpRequest, idempotent: IdempotentRequest) -> HttpResponse:
        with idempotent:
            # Without the second test, another site could hand a visitor the login from a sign-up of its own.
            if idempotent.earlier and request.COOKIES.get(settings.CSRF_COOKIE_NAME) in idempotent.earlier["browsers"]:
                return _again(idempotent.earlier, idempotent.age)
            response = get_response(request)
            if not idempotent.earlier and isinstance(response, HttpResponseRedirect | ShownOnce):
                idempotent.keep(_answer(request, response))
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
