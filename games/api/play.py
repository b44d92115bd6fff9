from typing import Annotated

from ninja import Query, Router

from games.actions import attendance, chat, hosting, moves
from games.api.routing import Request, answers, once, page_after
from games.formats.answers import ChatPage, Happenings, Playback
from games.formats.requests import Once, Sent, SentChat, SentMove, SentOrders, SentPlan
from games.formats.views import View
from games.reads import views
from games.reads.chat import page_for
from games.reads.happenings import happenings_since
from games.reads.playback import playback_for

router = Router(tags=["Playing"])


@router.get("/games/{int:id}", response=answers(View))
def view(request: Request, id: int) -> View:
    """All that the caller may know of the game. A private table is a 404 to anyone not seated at it."""
    return views.current_view(request.auth, id)


@router.get("/games/{int:id}/events", response=answers(Happenings))
def events(request: Request, id: int, since: Annotated[int, Query(ge=0)] = 0) -> Happenings:
    """The moves, chat and notes after version `since`, 500 versions at a time."""
    page, more = happenings_since(request.auth, id, since)
    return {**page, "next": page_after(request, since=page["version"]) if more else None}


@router.get("/games/{int:id}/playback", response=answers(Playback))
def playback(request: Request, id: int, after: Annotated[int, Query(ge=0)] = 0) -> Playback:
    """The table at move `after` and at each move since, as the caller's seat saw it. At most the last 60."""
    return playback_for(request.auth, id, after)


@router.post("/games/{int:id}/moves", response=answers(View))
def move(request: Request, id: int, body: SentMove) -> View:
    """Anything in the view's `legal`, or `{"do": "resign"}`. Answers once the move is committed."""
    return moves.make_move(request.auth, id, body)


@router.get("/games/{int:id}/chat", response=answers(ChatPage))
def read_chat(request: Request, id: int, before: Annotated[int | None, Query(ge=1)] = None) -> ChatPage:
    """The 30 messages before that number, which `older_chat` gives here and in the view."""
    return page_for(request.auth, id, before)


@router.post("/games/{int:id}/chat", response=answers(View))
def say(request: Request, id: int, body: SentChat) -> View:
    """Under a 7 a message costs a card, or is handed back as `unsent`."""
    return chat.say(request.auth, id, body)


@router.post("/games/{int:id}/orders", response=answers(View))
def set_orders(request: Request, id: int, body: SentOrders = SentOrders()) -> View:
    """Standing orders, which act in a `days` game while the caller has no page open."""
    return attendance.set_orders(request.auth, id, body)


@router.post("/games/{int:id}/plan", response=answers(View))
def set_plan(request: Request, id: int, body: SentPlan) -> View:
    """In a `days` game, while the caller has no page open, the first entry that is legal is played on their turn."""
    return attendance.set_plan(request.auth, id, body)


@router.post("/games/{int:id}/back", response=answers(View))
def come_back(request: Request, id: int, body: Sent = Sent()) -> View:
    """Dismisses the stand-in."""
    return attendance.come_back(request.auth, id)


@router.post("/games/{int:id}/reflex", response=answers(View))
def start_reflex(request: Request, id: int, body: Sent = Sent()) -> View:
    """Starts the caller's try at a `reflex` or `ahead` table. The reveal is a view with `slap` in `legal`."""
    return moves.start_reflex(request.auth, id, body.seen)


@router.post("/games/{int:id}/pause", response=answers(View))
def pause(request: Request, id: int, body: Once = Once()) -> View:
    """For the host of a private table, who in a rated game has three."""
    return once(request, body, lambda: hosting.pause(request.auth, id))


@router.post("/games/{int:id}/resume", response=answers(View))
def resume(request: Request, id: int) -> View:
    """Lifts the host's pause. In a rated game any player may, from the view's `pause.liftable_from`."""
    return hosting.resume(request.auth, id)


@router.post("/games/{int:id}/more-time", response=answers(View))
def give_more_time(request: Request, id: int, body: Once = Once()) -> View:
    """The host of a private table adds one `turn_seconds` to the running turn. On their own, it spends a pause."""
    return once(request, body, lambda: hosting.give_time(request.auth, id))
