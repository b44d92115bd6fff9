"""What every route shares."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.http import HttpRequest

from games.actions.intents import Intent
from games.api.errors import Refusal
from games.formats.requests import Once
from games.formats.views import View
from games.reads.views import current_view
from unosite.accounts.models import User

REFUSED = frozenset({400, 401, 403, 404, 409, 413, 422, 429, 503})
_ONLY_AN_ID = {key: value for key, value in Once.model_json_schema().items() if key != "title"}
TAKES_AN_ID = {"requestBody": {"required": False, "content": {"application/json": {"schema": _ONLY_AN_ID}}}}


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


def id_if_any(request: Request) -> Once:
    """For a call that has no body of its own, and so ignores whatever else it is sent."""
    with suppress(ValueError):
        return Once.model_validate_json(request.body)
    return Once()


def page_after(request: Request, **changes: int | None) -> str:
    """The same query, further on."""
    query = request.GET.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return f"{request.path}?{query.urlencode()}"
