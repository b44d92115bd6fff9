"""What every route shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from ninja import Schema
from pydantic import ValidationError

from games.actions.intents import Intent
from games.api.errors import Refusal
from games.formats import shapes
from games.formats.requests import Once
from games.formats.views import View
from games.reads.views import current_view
from games.refusals import Code, Refused
from unosite.accounts.models import User

REFUSED = frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503})


class Request(HttpRequest):
    auth: User


def answers(shape: object, status: int = 200) -> dict[Any, Any]:
    return {status: shape, REFUSED: Refusal}


def once(request: Request, body: Once, act: Callable[[], View]) -> View:
    """A repeated id changes nothing, and gets the view as it is now."""
    if body.id is None:
        return act()
    with Intent(request.auth.pk, request.path, body.id) as intent:
        if intent.earlier:
            return current_view(request.auth, intent.earlier)
        view = act()
        intent.keep(view["id"])
        return view


def taken_once(request: Request, body: Once, act: Callable[[], int]) -> int:
    """For a call that makes or changes something other than a game. Returns that thing's id."""
    if body.id is None:
        return act()
    with Intent(request.auth.pk, request.path, body.id) as intent:
        if intent.earlier:
            return int(intent.earlier)
        intent.keep(made := act())
        return made


def refusing_unknown_keys(call: Callable[..., Any]) -> Callable[..., Any]:
    """A body's shape refuses its own. This does the same for the query, and for a call that takes no body."""

    @wraps(call)
    def refusing(request: Request, **arguments: Any) -> Any:
        known = arguments.keys() - {"body", *(request.resolver_match.kwargs if request.resolver_match else ())}
        known |= {key for value in arguments.values() if isinstance(value, Schema) for key in type(value).model_fields}
        errors: list[Any] = [{"type": "extra_forbidden", "loc": [key], "msg": ""} for key in request.GET.keys() - known]
        if "body" not in arguments and request.body.strip():
            try:
                shapes.Request.model_validate_json(request.body)
            except ValidationError as invalid:
                if invalid.errors()[0]["type"] == "json_invalid":
                    raise Refused(Code.NOT_JSON) from None
                errors += invalid.errors()
        if errors:
            raise Refused(Code.MALFORMED, cause=shapes.explain(errors))
        return call(request, **arguments)

    return refusing


def page_after(request: Request, **changes: int | None) -> str:
    """The same query, further on."""
    query = request.GET.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return f"{request.path}?{query.urlencode()}"
