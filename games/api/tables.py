from contextlib import suppress
from typing import Annotated, cast

from ninja import Query, Router, Status

from games.actions import invitations, quick_start, seating, table_settings
from games.actions.rematch import rematch as ask_for_rematch
from games.api.routing import Request, answers, once, page_after
from games.formats import views as shapes
from games.formats.answers import GamesPage, Invited, Lobby, Outline, Wins
from games.formats.requests import Joining, NewBot, NewTable, PlayNow, Someone, TableChanges
from games.formats.views import View
from games.models import Game, Invitation
from games.reads import lists, views
from games.reads.access import game_by_invite, game_to_watch
from games.refusals import Refused

PAGE_LENGTH = 20

router = Router(tags=["Tables"])


@router.post("/games", response=answers(View, 201))
def open_table(request: Request, body: NewTable = NewTable()) -> Status[View]:
    """The caller is host, and seated."""
    return Status(201, once(request, body, lambda: _view_of(request, seating.open_table(request.auth, body))))


@router.get("/games", response=answers(GamesPage))
def my_games(
    request: Request, ended: bool | None = None, before: Annotated[int | None, Query(ge=1)] = None
) -> GamesPage:
    """The caller's games, newest first, 20 at a time."""
    games = lists.games_of(request.auth) if ended is None else lists.games_of(request.auth, players__ended=ended)
    found = list((games.filter(pk__lt=before) if before else games)[: PAGE_LENGTH + 1])
    page = found[:PAGE_LENGTH]
    items = []
    for game in page:
        with suppress(Refused):  # one that is unreadable must not take the others with it
            items.append(views.view_of(request.auth, game))
    return {
        "items": items,
        "next": page_after(request, before=page[-1].pk) if len(found) > PAGE_LENGTH else None,
    }


@router.get("/lobby", response=answers(Lobby))
def lobby(request: Request) -> Lobby:
    """Other people's public tables: the 30 newest with a free seat, and the 30 newest to watch."""
    return {
        "open": [_outline(request, game) for game in lists.open_tables(request.auth)],
        "running": [_outline(request, game) for game in lists.games_to_watch(request.auth)],
        "playing": lists.people_playing(),
    }


@router.post("/play-now", response=answers(View))
def play_now(request: Request, body: PlayNow = PlayNow()) -> View:
    """Seats the caller at the fullest open public table of that pace, or opens one."""
    return once(request, body, lambda: _view_of(request, quick_start.play_now(request.auth, body.pace)))


@router.post("/lesson", response=answers(View))
def start_lesson(request: Request) -> View:
    """A short game from chosen cards, whose `legal` has one move at a time. It waits, and leaves no result."""
    return _view_of(request, quick_start.start_lesson(request.auth))


@router.get("/links/{slug:invite}", response=answers(Outline))
def follow_link(request: Request, invite: str) -> Outline:
    """The table behind a link that ends in `/join/{invite}/`."""
    return _outline(request, game_by_invite(invite))


@router.post("/games/{int:id}/join", response=answers(View))
def join(request: Request, id: int, body: Joining = Joining()) -> View:
    """It also accepts an invitation, which needs no `invite`. Joining twice is harmless."""
    return seating.join(request.auth, id, body.invite)


@router.post("/games/{int:id}/leave", response=answers(None, 204))
def leave(request: Request, id: int) -> Status[None]:
    """Before the deal. After it, the way out is the move `resign`."""
    seating.leave(request.auth, id)
    return Status(204, None)


@router.post("/games/{int:id}/bots", response=answers(View))
def add_bot(request: Request, id: int, body: NewBot = NewBot()) -> View:
    """Host only."""
    return once(request, body, lambda: seating.add_bot(request.auth, id, body.level))


@router.post("/games/{int:id}/remove", response=answers(View))
def remove(request: Request, id: int, body: Someone) -> View:
    """The host frees a player's or a bot's seat, before the deal."""
    return seating.remove(request.auth, id, body.name)


@router.post("/games/{int:id}/settings", response=answers(View))
def change_settings(request: Request, id: int, body: TableChanges) -> View:
    """Host only, until the deal. It takes the keys of `POST /games`."""
    return table_settings.change(request.auth, id, body)


@router.post("/games/{int:id}/start", response=answers(View))
def start(request: Request, id: int) -> View:
    """Host only. Two players are enough."""
    return seating.start(request.auth, id)


@router.post("/games/{int:id}/start-with-bots", response=answers(View))
def start_with_bots(request: Request, id: int) -> View:
    """Bots make the table up to four, and it is dealt. For the host, or after 15 s anyone at a `play-now` table."""
    return quick_start.start_with_bots(request.auth, id)


@router.post("/games/{int:id}/cancel", response=answers(View))
def cancel(request: Request, id: int) -> View:
    """The host closes the table, before the deal."""
    return seating.cancel(request.auth, id)


@router.post("/games/{int:id}/rematch", response=answers(View))
def rematch(request: Request, id: int) -> View:
    """Seats the caller at the same table again, invites the others, and answers with it. It starts when all are in."""
    return _view_of(request, ask_for_rematch(request.auth, id))


@router.get("/games/{int:id}/tally", response=answers(list[Wins]))
def tally(request: Request, id: int) -> list[Wins]:
    """The wins in this game and in those of which it is a rematch, the most first."""
    return lists.tally(game_to_watch(request.auth, id))


@router.post("/games/{int:id}/invite", response=answers(View))
def invite(request: Request, id: int, body: Someone) -> View:
    """Anyone seated may invite. The guest answers with `join` or `decline`."""
    return invitations.invite(request.auth, id, body.name)


@router.post("/games/{int:id}/decline", response=answers(None, 204))
def decline(request: Request, id: int) -> Status[None]:
    invitations.decline(request.auth, id)
    return Status(204, None)


@router.get("/games/{int:id}/invitations", response=answers(list[Invited]))
def table_invitations(request: Request, id: int) -> list[Invited]:
    """Those that have no answer yet. For anyone seated."""
    return [_invited(request, invitation) for invitation in lists.invitations_to(request.auth, id)]


@router.get("/invitations", response=answers(list[Invited]))
def my_invitations(request: Request) -> list[Invited]:
    """Those that wait for the caller's answer."""
    return [_invited(request, invitation) for invitation in lists.invitations(request.auth)]


def _view_of(request: Request, game: Game) -> View:
    return views.current_view(request.auth, game.pk)


def _invited(request: Request, invitation: Invitation) -> Invited:
    return {
        "sender": invitation.sender.username,
        "guest": invitation.guest.username,
        "table": _outline(request, invitation.game),
    }


def _outline(request: Request, game: Game) -> Outline:
    players = [player.name for player in game.players.all()]
    settings = views.settings_for(request.auth, game)
    return {"id": game.pk, "status": cast(shapes.Status, game.status), "players": players, **settings}
