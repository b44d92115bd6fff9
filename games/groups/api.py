from typing import Annotated

from ninja import Query, Router, Status

from games.accounts.models import User
from games.engine.formats.requests import Once, Someone
from games.engine.refusals import Code, Refused
from games.groups import access, queries
from games.groups.schemas import (
    Climb,
    Dealt,
    GroupChanges,
    GroupGamesPage,
    GroupOutline,
    GroupReport,
    MemberChanges,
    NewGroup,
    NewRound,
    Removal,
    SeasonToEnd,
    Vouching,
    WholeGroup,
    WholeSeason,
)
from games.groups.services import login_requests, members, organising, rounds
from games.lobby.api import Joining
from games.web.api import ApiRequest, answers, page_after, taken_once

router = Router(tags=["Groups"])


@router.post("/groups", response=answers(WholeGroup, 201))
def make_group(request: ApiRequest, body: NewGroup = NewGroup()) -> Status[WholeGroup]:
    """The caller is its organiser."""
    return Status(201, group(request, taken_once(request, body, lambda: organising.make_group(request.auth, body).pk)))


@router.get("/groups", response=answers(list[GroupOutline]))
def my_groups(request: ApiRequest) -> list[GroupOutline]:
    return [{"id": each.pk, "name": each.name_for(request.auth)} for each in queries.groups_of(request.auth)]


@router.get("/group-links/{slug:invite}", response=answers(GroupOutline))
def follow_group_link(request: ApiRequest, invite: str) -> GroupOutline:
    """The group behind a link that ends in `/groups/join/{invite}/`."""
    found = access.by_invite(invite)
    return {"id": found.pk, "name": found.name_for(request.auth)}


@router.get("/groups/{int:id}", response=answers(WholeGroup))
def group(request: ApiRequest, id: int) -> WholeGroup:
    """For its members. To anyone else it is a 404."""
    return queries.whole(queries.visit(request.auth, id))


@router.post("/groups/{int:id}/join", response=answers(WholeGroup))
def join_group(request: ApiRequest, id: int, body: Joining = Joining()) -> WholeGroup:
    """Joining twice is harmless."""
    members.join(request.auth, id, body.invite)
    return group(request, id)


@router.post("/groups/{int:id}/leave", response=answers(None, 204))
def leave_group(request: ApiRequest, id: int) -> Status[None]:
    members.leave(request.auth, id)
    return Status(204, None)


@router.post("/groups/{int:id}/members", response=answers(WholeGroup))
def change_member(request: ApiRequest, id: int, body: MemberChanges) -> WholeGroup:
    """Sits someone out or brings them in, makes or unmakes an organiser, and gives a head start on the slap."""
    queries.visit(request.auth, id)
    members.change(request.auth, id, body)
    return group(request, id)


@router.post("/groups/{int:id}/remove", response=answers(WholeGroup))
def remove_member(request: ApiRequest, id: int, body: Removal) -> WholeGroup:
    """Organisers only. That person is kept out, and the group gets a new `invite`."""
    members.remove(request.auth, id, body.name, keep_link=body.keep_link)
    return group(request, id)


@router.post("/groups/{int:id}/readmit", response=answers(WholeGroup))
def readmit_member(request: ApiRequest, id: int, body: Someone) -> WholeGroup:
    """Organisers only. The link admits that person again."""
    members.readmit(request.auth, id, body.name)
    return group(request, id)


@router.post("/groups/{int:id}/let-in", response=answers(WholeGroup))
def let_in(request: ApiRequest, id: int, body: Vouching) -> WholeGroup:
    """Vouches for a member who asks to be let back in. A token cannot let anyone into its own account."""
    if User.named(body.name) == request.auth:
        raise Refused(Code.CANNOT_VOUCH)
    login_requests.let_in(request.auth, id, body.name, body.code)
    return group(request, id)


@router.post("/groups/{int:id}/keep-out", response=answers(WholeGroup))
def keep_out(request: ApiRequest, id: int) -> WholeGroup:
    """Refuses everyone who is asking to be let in as the caller."""
    login_requests.refuse(request.auth, id)
    return group(request, id)


@router.post("/groups/{int:id}/settings", response=answers(WholeGroup))
def change_group(request: ApiRequest, id: int, body: GroupChanges) -> WholeGroup:
    """Organisers only."""
    organising.change(request.auth, id, body)
    return group(request, id)


@router.post("/groups/{int:id}/link", response=answers(WholeGroup))
def replace_link(request: ApiRequest, id: int, body: Once = Once()) -> WholeGroup:
    """Organisers only. The old `invite` stops working."""
    taken_once(request, body, lambda: organising.replace_link(request.auth, id).pk)
    return group(request, id)


@router.post("/groups/{int:id}/rounds", response=answers(Dealt))
def deal_round(request: ApiRequest, id: int, body: NewRound = NewRound()) -> Dealt:
    """Organisers only. Seats and deals everyone who is in. A repeat within a minute gets the same games."""
    return {"games": rounds.deal_round(request.auth, id, body)}


@router.delete("/groups/{int:id}/rounds/next", response=answers(WholeGroup))
def call_off_round(request: ApiRequest, id: int) -> WholeGroup:
    """Organisers only. Takes off the time that was set for the next round. A weekly one comes a week later."""
    rounds.set_time(request.auth, id, None)
    return group(request, id)


@router.get("/groups/{int:id}/games", response=answers(GroupGamesPage))
def group_games(request: ApiRequest, id: int, before: Annotated[int | None, Query(ge=1)] = None) -> GroupGamesPage:
    """Those that have ended, the last dealt first, 20 at a time."""
    games, older = queries.past_games(queries.visit(request.auth, id).group, before)
    return {"items": list(map(queries.past_game, games)), "next": page_after(request, before=older) if older else None}


@router.get("/groups/{int:id}/games/{int:game}/climb", response=answers(Climb | None))
def climb(request: ApiRequest, id: int, game: int) -> Climb | None:
    """What that game did to the caller's place in the standings, or null if it gave them no score."""
    return queries.climb_of(request.auth, id, game)


@router.get("/groups/{int:id}/seasons/{int:number}", response=answers(WholeSeason))
def season(request: ApiRequest, id: int, number: int) -> WholeSeason:
    """They are numbered from 1."""
    return queries.whole_season(queries.season_numbered(queries.visit(request.auth, id).group, number))


@router.post("/groups/{int:id}/seasons/end", response=answers(WholeSeason))
def end_season(request: ApiRequest, id: int, body: SeasonToEnd = SeasonToEnd()) -> WholeSeason:
    """Organisers only. It answers with the season that has ended, and the next begins."""
    return season(request, id, organising.end_season(request.auth, id, body.number))


@router.post("/groups/{int:id}/close", response=answers(WholeGroup))
def close_group(request: ApiRequest, id: int) -> WholeGroup:
    """Organisers only, and for good. Its members can still read it."""
    organising.close(request.auth, id)
    return group(request, id)


@router.post("/groups/{int:id}/report", response=answers(None, 204))
def report_group(request: ApiRequest, id: int, body: GroupReport) -> Status[None]:
    """Tells the moderators."""
    organising.report(request.auth, id, body.reason)
    return Status(204, None)
