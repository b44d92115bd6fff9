from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, cast

from ninja import Query, Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from games.engine.bots import Level
from games.engine.deciding.state import PlayerRow
from games.engine.formats import Request, Seat, game_view
from games.engine.formats.game_view import Settings, View
from games.engine.formats.requests import Once, Someone, example
from games.engine.formats.table_settings import NewTable, TableChanges
from games.engine.refusals import Refused
from games.engine.timing import Pace
from games.lobby import queries
from games.lobby.queries import Wins
from games.lobby.services import arranging, invitations, opening, seats
from games.models import Game, Invitation
from games.tables.api import once
from games.tables.game_view import current_view, settings_for, view_of
from games.tables.queries import game_by_invite, game_to_watch, games_of
from games.tables.store import read_for_a_list
from games.web.api import ApiRequest, answers, page_after

PAGE_LENGTH = 20

router = Router(tags=["Tables"])


class Joining(Request):
    model_config = example()

    invite: str | None = Field(None, max_length=200, description="Needed for a private table")


class PlayNow(Once):
    model_config = example(pace="live")

    pace: Pace = "live"


class NewBot(Once):
    model_config = example(level="normal")

    level: Level = "normal"


class SeatChange(Someone):
    model_config = example(name="Capivara", seat=2)

    seat: Seat


class Rematch(Request):
    model_config = example()

    new_partners: bool = Field(False, description="With teams, for the first who asks. Otherwise they stay together")


class GamesPage(TypedDict):
    items: list[View]
    next: str | None


class Outline(Settings):
    """A table, as seen by someone who has not sat down."""

    id: int
    status: game_view.Status
    players: list[str]


class Lobby(TypedDict):
    open: list[Outline]
    running: list[Outline]
    playing: int  # how many people have a game under way
    here: int  # how many other people have the site open now


class Invited(TypedDict):
    sender: str
    guest: str
    table: Outline


@router.post("/games", response=answers(View, 201))
def open_table(request: ApiRequest, body: NewTable = NewTable()) -> Status[View]:
    """The caller is host, and seated."""
    return Status(201, once(request, body, lambda: _view_of(request, opening.open_table(request.auth, body))))


@router.get("/games", response=answers(GamesPage))
def my_games(
    request: ApiRequest, ended: bool | None = None, before: Annotated[int | None, Query(ge=1)] = None
) -> GamesPage:
    """The caller's games, newest first, 20 at a time."""
    games = games_of(request.auth) if ended is None else games_of(request.auth, players__ended=ended)
    found = list((games.filter(pk__lt=before) if before else games)[: PAGE_LENGTH + 1])
    page = found[:PAGE_LENGTH]
    items = []
    for game in page:
        with suppress(Refused):  # one that is unreadable must not take the others with it
            items.append(view_of(request.auth, game))
    return {
        "items": items,
        "next": page_after(request, before=page[-1].pk) if len(found) > PAGE_LENGTH else None,
    }


@router.get("/lobby", response=answers(Lobby))
def lobby(request: ApiRequest) -> Lobby:
    """Other people's public tables: the 30 newest with a free seat, and the 30 newest to watch."""
    return {
        "open": _outlines(request, queries.open_tables(request.auth)),
        "running": _outlines(request, queries.games_to_watch(request.auth)),
        "playing": queries.people_playing(),
        "here": queries.company(request.auth).here,
    }


@router.post("/play-now", response=answers(View))
def play_now(request: ApiRequest, body: PlayNow = PlayNow()) -> View:
    """Seats the caller at the fullest open public table of that pace, or opens one."""
    return once(request, body, lambda: _view_of(request, opening.play_now(request.auth, body.pace)))


@router.post("/lesson", response=answers(View))
def start_lesson(request: ApiRequest) -> View:
    """A short game from chosen cards, whose `legal` has one move at a time. It waits, and leaves no result."""
    return _view_of(request, opening.start_lesson(request.auth))


@router.get("/links/{slug:invite}", response=answers(Outline))
def follow_link(request: ApiRequest, invite: str) -> Outline:
    """The table behind a link that ends in `/join/{invite}/`."""
    return _outline(request, game_by_invite(invite))


@router.post("/games/{int:id}/join", response=answers(View))
def join(request: ApiRequest, id: int, body: Joining = Joining()) -> View:
    """It also accepts an invitation, which needs no `invite`. Joining twice is harmless."""
    return seats.join(request.auth, id, body.invite)


@router.post("/games/{int:id}/leave", response=answers(None, 204))
def leave(request: ApiRequest, id: int) -> Status[None]:
    """Before the deal. After it, the way out is the move `resign`."""
    seats.leave(request.auth, id)
    return Status(204, None)


@router.post("/games/{int:id}/bots", response=answers(View))
def add_bot(request: ApiRequest, id: int, body: NewBot = NewBot()) -> View:
    """Host only."""
    return once(request, body, lambda: seats.add_bot(request.auth, id, body.level))


@router.post("/games/{int:id}/remove", response=answers(View))
def remove(request: ApiRequest, id: int, body: Someone) -> View:
    """The host frees a player's or a bot's seat, before the deal."""
    return seats.remove(request.auth, id, body.name)


@router.post("/games/{int:id}/seat", response=answers(View))
def move_to_seat(request: ApiRequest, id: int, body: SeatChange) -> View:
    """Before the deal, the host moves someone to that seat, changing places with whoever is there."""
    return arranging.move(request.auth, id, body.name, body.seat)


@router.post("/games/{int:id}/draw-seats", response=answers(View))
def draw_seats(request: ApiRequest, id: int, body: Once = Once()) -> View:
    """Before the deal, the host has the seats drawn by lot, and so the partners."""
    return once(request, body, lambda: arranging.draw(request.auth, id))


@router.post("/games/{int:id}/fill-teams", response=answers(View))
def fill_teams(request: ApiRequest, id: int) -> View:
    """Host only. Seats as many bots as make the teams equal, adding seats if it must."""
    return arranging.fill_teams(request.auth, id)


@router.post("/games/{int:id}/settings", response=answers(View))
def change_settings(request: ApiRequest, id: int, body: TableChanges) -> View:
    """Host only, until the deal. It takes the keys of `POST /games`."""
    return opening.change_settings(request.auth, id, body)


@router.post("/games/{int:id}/start", response=answers(View))
def start(request: ApiRequest, id: int) -> View:
    """Host only. Two players are enough, unless they must divide into teams."""
    return seats.start(request.auth, id)


@router.post("/games/{int:id}/start-with-bots", response=answers(View))
def start_with_bots(request: ApiRequest, id: int) -> View:
    """Bots make the table up to four, or to equal teams, and it is dealt.

    For the host, or after 15 s anyone at a `play-now` table.
    """
    return opening.start_with_bots(request.auth, id)


@router.post("/games/{int:id}/cancel", response=answers(View))
def cancel(request: ApiRequest, id: int) -> View:
    """The host closes the table, before the deal."""
    return seats.cancel(request.auth, id)


@router.post("/games/{int:id}/rematch", response=answers(View))
def rematch(request: ApiRequest, id: int, body: Rematch = Rematch()) -> View:
    """Seats the caller at the same table again, invites the others, and answers with it. It starts when all are in."""
    return _view_of(request, invitations.rematch(request.auth, id, new_partners=body.new_partners))


@router.get("/games/{int:id}/tally", response=answers(list[Wins]))
def tally(request: ApiRequest, id: int) -> list[Wins]:
    """The wins in this game and in those of which it is a rematch, the most first."""
    return queries.tally(game_to_watch(request.auth, id))


@router.post("/games/{int:id}/invite", response=answers(View))
def invite(request: ApiRequest, id: int, body: Someone) -> View:
    """Anyone seated may invite. The guest answers with `join` or `decline`."""
    return invitations.invite(request.auth, id, body.name)


@router.post("/games/{int:id}/decline", response=answers(None, 204))
def decline(request: ApiRequest, id: int) -> Status[None]:
    invitations.decline(request.auth, id)
    return Status(204, None)


@router.get("/games/{int:id}/invitations", response=answers(list[Invited]))
def table_invitations(request: ApiRequest, id: int) -> list[Invited]:
    """Those that have no answer yet. For anyone seated."""
    return [_invited(request, invitation) for invitation in queries.invitations_to(request.auth, id)]


@router.get("/invitations", response=answers(list[Invited]))
def my_invitations(request: ApiRequest) -> list[Invited]:
    """Those that wait for the caller's answer."""
    return [_invited(request, invitation) for invitation in Invitation.awaiting(request.auth)]


def _view_of(request: ApiRequest, game: Game) -> View:
    return current_view(request.auth, game.pk)


def _invited(request: ApiRequest, invitation: Invitation) -> Invited:
    return {
        "sender": invitation.sender.username,
        "guest": invitation.guest.username,
        "table": _outline(request, invitation.game),
    }


def _outlines(request: ApiRequest, game_ids: list[int]) -> list[Outline]:
    games = read_for_a_list(game_ids)
    return [_outline(request, games[each], games[each].seated) for each in game_ids if each in games]


def _outline(request: ApiRequest, game: Game, seated: Sequence[PlayerRow] = ()) -> Outline:
    players = [player.name for player in seated or game.players.all()]
    settings = settings_for(request.auth, game)
    return {"id": game.pk, "status": cast(game_view.Status, game.status), "players": players, **settings}


@router.get("/me/played-with", response=answers(list[str]), tags=["The caller"])
def played_with(request: ApiRequest) -> list[str]:
    """The names of the people in the caller's last 50 games whom they could invite, the latest first."""
    return [user.username for user in queries.played_with(request.auth)]
