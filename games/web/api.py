"""What all calls of the API share. Whatever goes wrong with one, the answer is a code and a sentence."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, cast

import pydantic
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja import Field, NinjaAPI, Router, Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.docs import Swagger
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.security import HttpBearer

from games.accounts.models import Token, User
from games.engine import formats
from games.engine.formats import explain
from games.engine.formats.requests import Once
from games.engine.refusals import REFUSALS, Code, Refused, TooFast
from games.web.idempotency import IdempotentRequest

DESCRIPTION = """\
Make a token in [Settings](/settings/tokens/), and press **Authorize** to try the calls here.

For live play, connect to `/ws/games/{id}/` with the same `Authorization` header. It sends
`{"type": "view", "view": ...}` after every change, and takes `{"type": "move", "move": ...}`.

A refusal is `{"error": code, "message": sentence}`. The `Refusal` schema lists every code.
"""
REFUSED = frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503})


def _codes() -> str:
    with translation.override("en"):
        rows = (
            f"| `{code}` | {status} | {str(sentence) % defaultdict(lambda: '…')} |"
            for code, (status, sentence) in REFUSALS.items()
        )
        return "\n".join(["Later releases may add codes.", "", "| Code | Status | Meaning |", "|---|---|---|", *rows])


class Refusal(Schema):
    error: str = Field(description=_codes(), examples=["not_your_turn"], json_schema_extra={"enum": [*REFUSALS]})
    message: str = Field(description="A sentence for the player, in the language of `Accept-Language`")


def _refusing_wrong_methods(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Ninja answers these in plain text, before any handler of ours runs."""

    @wraps(view)
    def refusing(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
            return response
        refusal = _answer(request, Refused(Code.WRONG_METHOD))
        refusal["Allow"] = response["Allow"]
        return refusal

    return refusing


@csrf_exempt
def _no_such_route(request: HttpRequest) -> JsonResponse:
    return _answer(request, Refused(Code.NOT_FOUND, _("The API has no such route.")))


def _answer(request: HttpRequest, error: Any) -> JsonResponse:
    refusal = _as_refusal(error)
    headers = {"WWW-Authenticate": "Bearer"} if refusal.code == Code.UNAUTHORIZED else {}
    if isinstance(refusal, TooFast):
        headers["Retry-After"] = str(refusal.seconds)
    return JsonResponse(refusal.as_json(), status=refusal.status, headers=headers)


def _as_refusal(error: Exception) -> Refused:
    match error:
        case Refused():
            return error
        case ValidationError():
            return Refused(Code.MALFORMED, cause=explain([_by_key(found) for found in error.errors]))
        case AuthenticationError():
            return Refused(Code.UNAUTHORIZED)
        case RequestDataTooBig():
            return Refused(Code.TOO_LARGE)
    return Refused(Code.NOT_JSON)


def _by_key(error: dict[str, Any]) -> dict[str, Any]:
    """Ninja starts a location with the request's part and, for a body, with the name of our argument."""
    part, *rest = error["loc"]
    return {**error, "loc": rest[1:] if part == "body" else rest[-1:]}


class ApiRequest(HttpRequest):
    auth: User


def answers(shape: object, status: int = 200) -> dict[Any, Any]:
    return {status: shape, REFUSED: Refusal}


def taken_once(request: ApiRequest, body: Once, act: Callable[[], int]) -> int:
    """For a call that makes or changes something other than a game. Returns that thing's id."""
    if body.id is None:
        return act()
    with IdempotentRequest(request.auth.pk, request.path, body.id) as idempotent:
        if idempotent.earlier:
            return int(idempotent.earlier)
        idempotent.keep(made := act())
        return made


def _refusing_unknown_keys(call: Callable[..., Any]) -> Callable[..., Any]:
    """A body's shape refuses its own. This does the same for the query, and for a call that takes no body."""

    @wraps(call)
    def refusing(request: ApiRequest, **arguments: Any) -> Any:
        known = arguments.keys() - {"body", *(request.resolver_match.kwargs if request.resolver_match else ())}
        known |= {key for value in arguments.values() if isinstance(value, Schema) for key in type(value).model_fields}
        errors: list[Any] = [{"type": "extra_forbidden", "loc": [key], "msg": ""} for key in request.GET.keys() - known]
        if "body" not in arguments and request.body.strip():
            try:
                formats.Request.model_validate_json(request.body)
            except pydantic.ValidationError as invalid:
                if invalid.errors()[0]["type"] == "json_invalid":
                    raise Refused(Code.NOT_JSON) from None
                errors += invalid.errors()
        if errors:
            raise Refused(Code.MALFORMED, cause=formats.explain(errors))
        return call(request, **arguments)

    return refusing


def page_after(request: ApiRequest, **changes: int | None) -> str:
    """The same query, further on."""
    query = request.GET.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return f"{request.path}?{query.urlencode()}"


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return Token.holder(token)


class Docs(Swagger):
    template = "web/api_docs.html"  # Ninja's own has no viewport, so a phone shows it tiny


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


def api_patterns(*routers: Router) -> list[URLPattern | URLResolver]:
    api = Api(title="UNO", version="1", description=DESCRIPTION, urls_namespace="api", auth=Bearer(), docs=Docs())
    api.add_decorator(_refusing_unknown_keys)
    for router in routers:
        api.add_router("", router)
    for kind in (Refused, ValidationError, HttpError, RequestDataTooBig):
        api.add_exception_handler(kind, _answer)
    routes = [
        path(str(route.pattern), _refusing_wrong_methods(route.callback), name=route.name)
        for route in cast(list[URLPattern], api.urls[0])
    ]
    return [path("v1/", _no_such_route), path("v1/", include((routes, "api"))), re_path("", _no_such_route)]
