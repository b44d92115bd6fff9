from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from unosite.accounts.models import User

Handler = Callable[[HttpRequest], HttpResponse]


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
