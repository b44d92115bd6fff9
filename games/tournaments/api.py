from typing import Any, cast

from ninja import Router, Status

from games.accounts.models import User
from games.groups import queries as groups
from games.tables.game_view import settings_for
from games.tournaments import queries
from games.tournaments.board import Board, Line, Person, ShownRound, ShownTable
from games.tournaments.models import Tournament
from games.tournaments.schemas import (
    CheckIn,
    Leaving,
    NewTournament,
    TableLine,
    TournamentChanges,
    TournamentOutline,
    TournamentRound,
    TournamentTable,
    Trophy,
    WholeTournament,
)
from games.tournaments.services import entries, knockouts, organising
from games.web.api import ApiRequest, answers, taken_once
from games.web.guards import user_named

router = Router(tags=["Tournaments"])


@router.post("/groups/{int:id}/tournaments", response=answers(WholeTournament, 201))
def open_tournament(request: ApiRequest, id: int, body: NewTournament = NewTournament()) -> Status[WholeTournament]:
    """Organisers only. It opens the check-in, to which the caller too must `join` to play."""
    return Status(
        201,
        tournament(request, taken_once(request, body, lambda: organising.open_tournament(request.auth, id, body).pk)),
    )


@router.get("/groups/{int:id}/tournaments", response=answers(list[TournamentOutline]))
def group_tournaments(request: ApiRequest, id: int) -> list[TournamentOutline]:
    """The last 50, newest first."""
    group = groups.visit(request.auth, id).group
    for season in knockouts.awaited().filter(group=group):
        knockouts.open_for(season)
    found = list(queries.of_a_group(group)[: queries.LISTED])
    champions = queries.champions_of(found)
    return [_outline(each, champions.get(each.pk, []), request.auth) for each in found]


@router.get("/tournaments/{int:id}", response=answers(WholeTournament))
def tournament(request: ApiRequest, id: int) -> WholeTournament:
    """For the members of its group. To anyone else it is a 404."""
    return _whole(queries.visit(request.auth, id)[0], request.auth)


@router.post("/tournaments/{int:id}/join", response=answers(WholeTournament))
def join_tournament(request: ApiRequest, id: int, body: CheckIn = CheckIn()) -> WholeTournament:
    """Until the first round has ended. Joining twice is harmless."""
    entries.check_in(request.auth, id, body)
    return tournament(request, id)


@router.post("/tournaments/{int:id}/leave", response=answers(WholeTournament))
def leave_tournament(request: ApiRequest, id: int, body: Leaving = Leaving()) -> WholeTournament:
    """Once it has started, this resigns the game too, and is for good."""
    entries.leave(request.auth, id, body.name)
    return tournament(request, id)


@router.post("/tournaments/{int:id}/settings", response=answers(WholeTournament))
def change_tournament(request: ApiRequest, id: int, body: TournamentChanges) -> WholeTournament:
    """Organisers only, until it starts."""
    organising.change(request.auth, id, body)
    return tournament(request, id)


@router.post("/tournaments/{int:id}/start", response=answers(WholeTournament))
def start_tournament(request: ApiRequest, id: int) -> WholeTournament:
    """Organisers only. It deals the first round, once."""
    organising.start(request.auth, id)
    return tournament(request, id)


@router.post("/tournaments/{int:id}/pause", response=answers(WholeTournament))
def pause_tournament(request: ApiRequest, id: int) -> WholeTournament:
    """Organisers only. Its games stop, and nothing is dealt."""
    organising.pause(request.auth, id)
    return tournament(request, id)


@router.post("/tournaments/{int:id}/resume", response=answers(WholeTournament))
def resume_tournament(request: ApiRequest, id: int) -> WholeTournament:
    """Organisers only."""
    organising.resume(request.auth, id)
    return tournament(request, id)


@router.post("/tournaments/{int:id}/cancel", response=answers(WholeTournament))
def cancel_tournament(request: ApiRequest, id: int) -> WholeTournament:
    """Organisers only, and for good. Its games are abandoned."""
    organising.cancel(request.auth, id)
    return tournament(request, id)


@router.get("/players/{name}/trophies", response=answers(list[Trophy]))
def trophies(request: ApiRequest, name: str) -> list[Trophy]:
    """The last 50 tournaments that they have won. Only its group's members are told which each was."""
    mine = request.auth.group_names
    return [
        {
            "won_at": each.ended_at.isoformat() if each.ended_at else "",
            "tournament": each.pk if each.group_id in mine else None,
            "name": each.name_for(request.auth) if each.group_id in mine else None,
        }
        for each in queries.won_by(user_named(name))[: queries.LISTED]
    ]


def _outline(tournament: Tournament, champions: list[Person], reader: User) -> TournamentOutline:
    status: Any = tournament.status
    names = [person.name for person in champions] if status == Tournament.Status.FINISHED else []
    return {"id": tournament.pk, "name": tournament.name_for(reader), "status": status, "champions": names}


def _whole(tournament: Tournament, reader: User) -> WholeTournament:
    board = Board(tournament)
    pairs = [line.people for line in board.sides if len(line.people) > 1]
    partners = {one.id: other.name for pair in pairs for one, other in (pair, pair[::-1])}
    return {
        **_outline(tournament, board.champions, reader),
        "group": tournament.group_id,
        "season": tournament.season.number if tournament.season else None,
        "table": settings_for(reader, queries.next_game(tournament)),
        "advance": tournament.advance,
        "break_seconds": tournament.break_seconds,
        "consolation": tournament.consolation,
        "paused": tournament.paused,
        "plan": board.plan,
        "next_round_at": tournament.next_round_at.isoformat() if tournament.next_round_at else None,
        "players": [
            {"name": name, "place": each.place, "partner": partners.get(each.user_id), "left": each.left}
            for each, name in zip(board.entrants, board.names(each.user_id for each in board.entrants), strict=True)
        ],
        "rounds": [_round(board, each) for each in board.rounds if each.number <= tournament.round],
    }


def _round(board: Board, shown: ShownRound) -> TournamentRound:
    tables = [_table(board, table) for table in shown.tables]
    return {"number": shown.number, "final": shown.is_final, "tables": tables, "byes": _names(shown.byes)}


def _table(board: Board, table: ShownTable) -> TournamentTable:
    by_seat = [side[turn] for turn in (0, 1) for side in table.row.sides if turn < len(side)]
    keys = ("how", "cards", "points", "decided_by")
    return {
        "game": table.row.game_id,
        "players": board.names(by_seat),
        "advanced": _names(table.advanced),
        "ranking": [
            cast(TableLine, {"players": _names([line]), **{key: dict(line.finish)[key] for key in keys}})
            for line in table.lines
            if line.finish
        ],
        "consolation": table.is_for_fun,
    }


def _names(lines: list[Line]) -> list[str]:
    return [person.name for line in lines for person in line.people]
