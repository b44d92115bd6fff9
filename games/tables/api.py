from collections.abc import Callable
from typing import Annotated

from ninja import Query, Router

from games.engine.formats.game_view import ChatPage, View
from games.engine.formats.requests import Once, Sent, SentChat, SentMove, SentOrders, SentPlan
from games.tables import game_view, services
from games.tables.chat import page_for
from games.tables.event_feed import Happenings, Playback, events_since, playback_for
from games.tables.game_view import current_view
from games.web.api import ApiRequest, answers, page_after
from games.web.idempotency import IdempotentRequest

router = Router(tags=["Playing"])


def once(request: ApiRequest, body: Once, act: Callable[[], View]) -> View:
    """A repeated id changes nothing, and gets the view as it is now."""
    if body.id is None:
        return act()
    with IdempotentRequest(request.auth.pk, request.path, body.id) as idempotent:
        if idempotent.earlier:
            return current_view(request.auth, idempotent.earlier)
        view = act()
        idempotent.keep(view["id"])
        return view


@router.get("/games/{int:id}", response=answers(View))
def view(request: ApiRequest, id: int) -> View:
    """All that the caller may know of the game. A private table is a 404 to all but its players and its group."""
    return game_view.current_view(request.auth, id)


@router.get("/games/{int:id}/events", response=answers(Happenings))
def events(request: ApiRequest, id: int, since: Annotated[int, Query(ge=0)] = 0) -> Happenings:
    """The moves, chat and notes after version `since`, 500 versions at a time."""
    page, more = events_since(request.auth, id, since)
    return {**page, "next": page_after(request, since=page["version"]) if more else None}


@router.get("/games/{int:id}/playback", response=answers(Playback))
def playback(request: ApiRequest, id: int, after: Annotated[int, Query(ge=0)] = 0) -> Playback:
    """The table at move `after` and at each move since, as the caller's seat saw it. At most the last 60."""
    return playback_for(request.auth, id, after)


@router.post("/games/{int:id}/moves", response=answers(View))
def move(request: ApiRequest, id: int, body: SentMove) -> View:
    """Anything in the view's `legal`, or `{"do": "resign"}`. Answers once the move is committed."""
    return services.make_move(request.auth, id, body)


@router.get("/games/{int:id}/chat", response=answers(ChatPage))
def read_chat(request: ApiRequest, id: int, before: Annotated[int | None, Query(ge=1)] = None) -> ChatPage:
    """The 30 messages before that number, which `older_chat` gives here and in the view."""
    return page_for(request.auth, id, before)


@router.post("/games/{int:id}/chat", response=answers(View))
def say(request: ApiRequest, id: int, body: SentChat) -> View:
    """Under a 7 a message costs a card, or is handed back as `unsent`."""
    return services.say(request.auth, id, body)


@router.post("/games/{int:id}/orders", response=answers(View))
def set_orders(request: ApiRequest, id: int, body: SentOrders = SentOrders()) -> View:
    """Standing orders, which act in a `days` game while the caller has no page open."""
    return services.set_orders(request.auth, id, body)


@router.post("/games/{int:id}/plan", response=answers(View))
def set_plan(request: ApiRequest, id: int, body: SentPlan) -> View:
    """In a `days` game, while the caller has no page open, the first entry that is legal is played on their turn."""
    return services.set_plan(request.auth, id, body)


@router.post("/games/{int:id}/back", response=answers(View))
def come_back(request: ApiRequest, id: int, body: Sent = Sent()) -> View:
    """Dismisses the stand-in."""
    return services.come_back(request.auth, id)


@router.post("/games/{int:id}/reflex", response=answers(View))
def start_reflex(request: ApiRequest, id: int, body: Sent = Sent()) -> View:
    """Starts the caller's try at a `reflex` or `ahead` table. The reveal is a view with `slap` in `legal`."""
    return services.start_reflex(request.auth, id, body.seen)


@router.post("/games/{int:id}/pause", response=answers(View))
def pause(request: ApiRequest, id: int, body: Once = Once()) -> View:
    """For the host of a private table, who in a rated game has three."""
    return once(request, body, lambda: services.pause(request.auth, id))


@router.post("/games/{int:id}/resume", response=answers(View))
def resume(request: ApiRequest, id: int) -> View:
    """Lifts the host's pause. In a rated game any player may, from the view's `pause.liftable_from`."""
    return services.resume(request.auth, id)


@router.post("/games/{int:id}/more-time", response=answers(View))
def give_more_time(request: ApiRequest, id: int, body: Once = Once()) -> View:
    """The host of a private table adds one `turn_seconds` to the running turn. On their own, it spends a pause."""
    return once(request, body, lambda: services.give_time(request.auth, id))
