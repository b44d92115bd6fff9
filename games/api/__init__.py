"""The HTTP API: a thin layer over the same actions as the pages. `docs/api.md` describes it."""

from typing import Any, cast

from django.http import HttpRequest
from django.urls import URLPattern, URLResolver, include, path, re_path
from ninja import NinjaAPI, Router
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.security import HttpBearer

from games.api import account, errors, history, play, tables
from games.api.routing import refusing_unknown_keys
from unosite.accounts.models import Token, User


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return Token.holder(token)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods after it, so it must not follow a module's path."""
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Ninja gives an optional body an object as its default, and client generators then drop the whole call."""
        schema = super().get_openapi_schema(**options)
        for calls in schema["paths"].values():
            for call in calls.values():
                for body in call.get("requestBody", {}).get("content", {}).values():
                    if "default" in body["schema"]:
                        [body["schema"]] = body["schema"]["allOf"]
        return schema


DESCRIPTION = """\
Make a token in [Settings](/settings/tokens/), and press **Authorize** to try the calls here.

For live play, connect to `/ws/games/{id}/` with the same `Authorization` header. It sends
`{"type": "view", "view": ...}` after every change, and takes `{"type": "move", "move": ...}`.

A refusal is `{"error": code, "message": sentence}`. The `Refusal` schema lists every code.
"""

api = Api(title="UNO", version="1", description=DESCRIPTION, urls_namespace="api", auth=Bearer())
api.add_decorator(refusing_unknown_keys)
for part in (tables, play, history, account):
    api.add_router("", part.router)
errors.answer_with_refusals(api)


def patterns_with(*routers: Router) -> list[URLPattern | URLResolver]:
    """The game's own routes, and those of the packages above it."""
    for router in routers:
        api.add_router("", router)
    routes = [
        path(str(route.pattern), errors.refusing_wrong_methods(route.callback), name=route.name)
        for route in cast(list[URLPattern], api.urls[0])
    ]
    return [path("v1/", errors.no_such_route), path("v1/", include((routes, "api"))), re_path("", errors.no_such_route)]
