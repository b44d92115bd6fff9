"""Whatever goes wrong with a request, the answer has one shape: a code and a sentence."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja import Field, NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from games.formats.shapes import explain
from games.refusals import REFUSALS, Code, Refused, TooFast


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


def answer_with_refusals(api: NinjaAPI) -> None:
    for kind in (Refused, ValidationError, HttpError, RequestDataTooBig):
        api.add_exception_handler(kind, _answer)


def refusing_wrong_methods(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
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
def no_such_route(request: HttpRequest) -> JsonResponse:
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
