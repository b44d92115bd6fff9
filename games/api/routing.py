"""What every route shares."""

from typing import Any

from django.http import HttpRequest

from games.api.errors import Refusal
from unosite.accounts.models import User

REFUSED = frozenset({400, 401, 403, 404, 409, 413, 422, 429})


class Request(HttpRequest):
    auth: User


def answers(shape: object, status: int = 200) -> dict[Any, Any]:
    return {status: shape, REFUSED: Refusal}


def page_after(request: Request, **changes: int | None) -> str:
    """The same query, further on."""
    query = request.GET.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return f"{request.path}?{query.urlencode()}"
