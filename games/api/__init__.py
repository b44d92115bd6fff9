"""The HTTP API: a thin layer over the same actions as the pages. `docs/api.md` describes it."""

from typing import cast

from django.http import HttpRequest
from django.urls import URLPattern, include, path, re_path
from ninja import NinjaAPI
from ninja.security import HttpBearer

from games.api import errors, games
from unosite.accounts.models import Token, User


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return Token.holder(token)


api = NinjaAPI(title="UNO", version="1", urls_namespace="api", auth=Bearer(), docs_url=None)
api.add_router("", games.router)
errors.answer_with_refusals(api)

routes = [
    path(str(route.pattern), errors.refusing_wrong_methods(route.callback), name=route.name)
    for route in cast(list[URLPattern], api.urls[0])
]
urlpatterns = [
    path("v1/", errors.no_such_route),
    path("v1/", include((routes, "api"))),
    re_path("", errors.no_such_route),
]
