from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Query, Router, Status

from games.actions import attendance, chat, moves, seating
from games.formats.requests import Joining, NewBot, NewTable, SentChat, SentMove, SentOrders
from games.formats.views import Page, Refusal, View
from games.reads import lists, logs, views
from unosite.accounts.models import User

PAGE_LENGTH = 20

router = Router(tags=["games"])

REFUSED: dict[Any, Any] = {frozenset({400, 401, 403, 404, 409, 413, 422, 429}): Refusal}
VIEW = {200: View, **REFUSED}


class Request(HttpRequest):
    auth: User


@router.post("/games", response={201: View, **REFUSED})
def open_table(request: Request, body: NewTable = NewTable()) -> Status[View]:
    """The caller is host, and seated."""
    return Status(201, views.view_of(request.auth, seating.open_table(request.auth, body)))


@router.get("/games", response={200: Page, **REFUSED})
def my_games(request: Request, before: int | None = Query(None, ge=1)) -> Page:  # type: ignore[type-arg]
    """The caller's games, newest first. `next` is the address of the following page."""
    games = lists.games_of(request.auth)
    found = list((games.filter(pk__lt=before) if before else games)[: PAGE_LENGTH + 1])
    page = found[:PAGE_LENGTH]
    return {
        "items": [views.view_of(request.auth, game) for game in page],
        "next": f"{request.path}?before={page[-1].pk}" if len(found) > PAGE_LENGTH else None,
    }


@router.get("/games/{int:id}", response=VIEW)
def view(request: Request, id: int) -> View:
    return views.current_view(request.auth, id)


@router.post("/games/{int:id}/join", response=VIEW)
def join(request: Request, id: int, body: Joining = Joining()) -> View:
    return seating.join(request.auth, id, body.invite)


@router.post("/games/{int:id}/bots", response=VIEW)
def add_bot(request: Request, id: int, body: NewBot = NewBot()) -> View:
    """Host only."""
    return seating.add_bot(request.auth, id, body.level)


@router.post("/games/{int:id}/start", response=VIEW)
def start(request: Request, id: int) -> View:
    """Host only. Two players are enough."""
    return seating.start(request.auth, id)


@router.post("/games/{int:id}/moves", response=VIEW)
def move(request: Request, id: int, body: SentMove) -> View:
    """Answers once the move is committed."""
    return moves.make_move(request.auth, id, body)


@router.post("/games/{int:id}/chat", response=VIEW)
def say(request: Request, id: int, body: SentChat) -> View:
    """Under a 7 a message costs a card, or is handed back as `unsent`."""
    return chat.say(request.auth, id, body)


@router.post("/games/{int:id}/orders", response=VIEW)
def orders(request: Request, id: int, body: SentOrders = SentOrders()) -> View:
    """Standing orders, which act in a `days` game while the caller is not present."""
    return attendance.set_orders(request.auth, id, body)


@router.post("/games/{int:id}/back", response=VIEW)
def back(request: Request, id: int) -> View:
    """Dismisses the stand-in."""
    return attendance.come_back(request.auth, id)


@router.post("/games/{int:id}/reflex", response=VIEW)
def reflex(request: Request, id: int) -> View:
    """Starts the caller's try. The reveal is a view over the socket, with `slap` in `legal`."""
    return moves.start_reflex(request.auth, id)


@router.get("/games/{int:id}/record", response={200: dict[str, Any], **REFUSED})
def record(request: Request, id: int) -> JsonResponse:
    """The whole game, seed included, once it is finished or abandoned."""
    return JsonResponse(logs.record_for(request.auth, id))
