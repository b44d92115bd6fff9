"""What every route shares."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from games.actions.intents import Intent
from games.api.errors import Refusal
from games.formats.requests import Once
from games.formats.views import View
from games.reads.views import current_view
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


def page_after(request: Request, **changes: int | None) -> str:
    """The same query, further on."""
    query = request.GET.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return f"{request.path}?{query.urlencode()}"
