"""What a member may read of a group, and pass on. Each read makes a fixed number of queries."""

import csv
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, F, Prefetch, QuerySet
from django.http import HttpResponse
from django.utils.formats import get_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.accounts.faces import Face, given_face
from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from games.groups import access
from games.groups.models import Group, Member, Score, Season, Total
from games.groups.schemas import Climb, GroupGame, LetBackIn, Line, SeasonOutline, WholeGroup, WholeSeason
from games.groups.services import login_requests, seasons
from games.infra import faults
from games.infra.sql import LARGEST_ID
from games.models import Game, Player
from games.tables.game_view import settings_for

PAGE_LENGTH = 20
FACES_IN_A_ROW = 4

MAX_LINES_IN_A_MESSAGE = 20
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def visit(user: User, group_id: int) -> Member:
    """The user's membership of a group that is up to date, even if no worker has been by since its last game ended."""
    member = access.membership(user, group_id)
    with faults.if_possible():
        if seasons.catch_up_if_behind(group_id):
            return access.membership(user, group_id)
    return member


def groups_of(user: User) -> QuerySet[Group]:
    return Group.objects.filter(pk__in=user.memberships.values("group")).order_by(
        F("closed_at").asc(nulls_first=True), "name"
    )


def groups_with_faces(user: User) -> QuerySet[Group]:
    """Each has its `size` and its `first_members`."""
    first = Prefetch("members", Member.objects.select_related("user").order_by("pk")[:FACES_IN_A_ROW], "first_members")
    return groups_of(user).annotate(size=Count("members")).prefetch_related(first)


class Step(NamedTuple):
    """A line of the standings, as a podium takes it."""

    place: int
    name: str
    face: Face
    figure: str
    line: Line


def steps(lines: list[Line]) -> list[Step]:
    """Of those who have played. A closed account's own face went with it."""
    faces = {user.username: user.face for user in User.objects.filter(username__in=[line["name"] for line in lines])}
    return [
        Step(line["rank"], line["name"], faces.get(line["name"], given_face(0)), _points(line), line)
        for line in lines
        if line["rank"]
    ]


def _points(line: Line) -> str:
    return ngettext("%(count)s point", "%(count)s points", line["points"]) % {"count": line["points"]}


def next_game(group: Group) -> Game:
    """Not stored. It shows the saved settings as a table's."""
    return Game(
        **Game.columns_for(group.new_table), named_by=group.table_named_by, chat_limit=SiteSettings.current().chat_mode
    )


def last_round(group: Group) -> int:
    last = group.last_round()
    return last.number if last else 0


def season_numbered(group: Group, number: int) -> Season:
    season = group.seasons.filter(number=number).first()
    if season is None:
        raise access.no_such_group()
    return season


def climb_of(user: User, group_id: int, game_id: int) -> Climb | None:
    """None for a game that has given the user no score in that group."""
    scores = Score.objects.filter(
        user=user, season__group=visit(user, group_id).group, game__pk=min(game_id, LARGEST_ID)
    )
    return next(map(seasons.climb, scores), None)


def running_games(group: Group) -> QuerySet[Game]:
    return _games(group).filter(round_table__counted=False)


def past_games(group: Group, before: int | None = None) -> tuple[list[Game], int | None]:
    """A page, the last dealt first, and the `before` of the next. Each player of a game that counts has `points`."""
    tables = group.tables.filter(counted=True).order_by("-pk")
    found = list((tables.filter(pk__lt=before) if before else tables).values_list("pk", "game")[: PAGE_LENGTH + 1])
    games = list(_games(group).filter(pk__in=[game for _, game in found[:PAGE_LENGTH]]).prefetch_related("scores"))
    for game in games:
        points = {score.user_id: score.points for score in game.scores.all()}
        for player in game.players.all():
            player.points = points.get(player.person)  # type: ignore[attr-defined]
    return games, found[PAGE_LENGTH - 1][0] if len(found) > PAGE_LENGTH else None


def _games(group: Group) -> QuerySet[Game]:
    games = Game.objects.filter(round_table__group=group).defer("snapshot")
    seats = Prefetch("players", Player.objects.select_related("user"))
    return games.annotate(round=F("round_table__round__number")).prefetch_related(seats).order_by("-round_table__pk")


def whole(member: Member) -> WholeGroup:
    group = member.group
    season, who_are_in = group.seasons.latest(), set(group.members.who_are_in().values_list("pk", flat=True))
    members = group.members.order_by("pk").values_list("pk", "user__username", "is_organiser", "head_start_ms")
    lines = seasons.standings(season)
    return {
        "id": group.pk,
        "name": group.name_for(member.user),
        "invite": group.invite,
        "closed": group.closed_at is not None,
        "members": [
            {"name": name, "in": pk in who_are_in, "organiser": organises, "head_start_ms": head_start}
            for pk, name, organises, head_start in members
        ],
        "removed": sorted(group.removed.values_list("username", flat=True)) if member.is_organiser else [],
        "standings": lines,
        "season": outline(season, lines),
        "table": settings_for(member.user, next_game(group)),
        "auto_deal": group.auto_deal,
        "round": last_round(group),
        "round_at": _time(group.round_at),
        "weekly": group.weekly,
        "chats": sorted(group.chats.values_list("service", flat=True)),
        "running": sorted(running_games(group).prefetch_related(None).values_list("pk", flat=True)),
        "asking_to_be_let_in": [user.username for user, _vouched in login_requests.awaiting(member)],
        "let_back_in": let_back_in(group),
    }


def let_back_in(group: Group) -> list[LetBackIn]:
    return [
        {
            "name": asked.user.username,
            "by": [asked.user.username] if asked.by_owner else sorted(user.username for user in asked.vouchers.all()),
            "at": _time(asked.used_at) or "",
        }
        for asked in login_requests.lately_used(group)
    ]


def outline(season: Season, lines: list[Line]) -> SeasonOutline:
    return {
        "number": season.number,
        "started_at": season.started_at.isoformat(),
        "ends_at": _time(season.ends_at),
        "ended_at": _time(season.ended_at),
        "rounds": season.rounds,
        "rounds_played": season.rounds_played,
        "knockout": season.knockout,
        "champions": seasons.champions(season, lines),
    }


def whole_season(season: Season) -> WholeSeason:
    lines = seasons.standings(season)
    return {**outline(season, lines), "standings": lines}


def past_game(game: Any) -> GroupGame:
    points = [0 if player.bot else player.points for player in game.players.all()]
    return {
        "id": game.pk,
        "round": game.round,
        "status": game.status,
        "annulled": game.annulled,
        "players": [player.name for player in game.players.all()],
        "points": None if None in points else points,
    }


def data_of(user: User) -> dict[str, Any]:
    """For the download of a player's own data."""
    memberships = user.memberships.order_by("pk")
    totals = Total.objects.filter(user=user).order_by("season")
    return {
        "memberships": list(
            memberships.values("group", "joined_at", "is_organiser", "sits_out", "head_start_ms", name=F("group__name"))
        ),
        "seasons": list(totals.values("points", "games", "wins", group=F("season__group"), number=F("season__number"))),
    }


def _time(at: datetime | None) -> str | None:
    return at.isoformat() if at else None


def as_message(name: str, season: Season, lines: list[Line]) -> str:
    """For a chat app. `name` is the group's."""
    played = [line for line in lines if line["games"]][:MAX_LINES_IN_A_MESSAGE]
    return "\n".join([f"UNO · {name} · {season}", *map(line_in_words, played)])


def line_in_words(line: Line) -> str:
    medal = MEDALS.get(line["rank"] or 0) if line["points"] else None
    return f"{medal or str(line['rank']) + '.'} {line['name']}: {_points(line)}"


def write_csv(file: HttpResponse, lines: list[Line]) -> None:
    file.write("\ufeff")  # without it Excel garbles the accents
    # Excel splits a line at semicolons wherever the comma marks decimals, as in Brazil.
    writer = csv.writer(file, delimiter=";" if get_format("DECIMAL_SEPARATOR") == "," else ",")
    writer.writerow([_("Place"), _("Name"), _("Points"), _("Games"), _("Wins")])
    writer.writerows(
        [line["rank"], _as_text(line["name"]), line["points"], line["games"], line["wins"]] for line in lines
    )


def _as_text(name: str) -> str:
    """A spreadsheet would take `-Ana` for a formula, and `007` or `1-2` for a number or a date."""
    return name if name[0].isalpha() else f"'{name}"
