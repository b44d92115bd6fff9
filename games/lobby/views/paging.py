"""The lobby's lists turn their pages apart. The page numbers are in the address, which a redraw fetches again."""

from collections.abc import Callable
from typing import NamedTuple

from django.http import HttpRequest

PAGE_LENGTH = 6
LAST_PAGE = 9999


class GamesPage(NamedTuple):
    ids: list[int]
    previous: str | None
    next: str | None


def page_of(request: HttpRequest, key: str, ids_between: Callable[[int, int], list[int]]) -> GamesPage:
    """A page that has emptied since it was opened gives way to the first."""
    asked = request.GET.get(key, "")
    number = min(max(int(asked[:9]), 1), LAST_PAGE) if asked.isdecimal() else 1
    start = (number - 1) * PAGE_LENGTH
    found = ids_between(start, start + PAGE_LENGTH + 1)
    if start and not found:
        number, found = 1, ids_between(0, PAGE_LENGTH + 1)

    def address(page: int) -> str:
        query = request.GET.copy()
        query[key] = str(page)
        return f"?{query.urlencode()}#{key}"

    return GamesPage(
        found[:PAGE_LENGTH],
        address(number - 1) if number > 1 else None,
        address(number + 1) if len(found) > PAGE_LENGTH else None,
    )
