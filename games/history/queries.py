"""History, profiles and the leaderboard. Each read walks an index for one page, however many games there are."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import (
    BigIntegerField,
    Case,
    Count,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts.faces import Face, faces_of
from games.accounts.models import FormerName, User
from games.accounts.names import fold
from games.engine import bots
from games.engine.deciding.teams import in_teams
from games.infra.sql import Columns, built_once
from games.models import Game, Partnership, Player, Result, Rivalry, Standing
from games.models.results import PROVISIONAL_GAMES
from games.tables.queries import is_in_the_group, series_games, with_users
from games.tables.store import read_for_a_list
from games.web.guards import user_named
from games.web.words import names_of

PAGE_LENGTH = 20
CHART_LENGTH = 100
LEADERBOARD_LENGTH = 100
COUNTED = "counted"  # as an outcome to search for: the games that are in a profile's figures
GOING_ON, LEFT = "going_on", "left"  # how a series stands for a player, besides the outcomes of a game
FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(3000, 1, 1)  # that a search may name

_RESULT = Columns(Result, "r")


@dataclass(frozen=True)
class Search:
    opponent: User | str | None = None  # text is the name on a seat that has no user
    name: str = ""  # any part of an opponent's
    partner: User | None = None
    outcome: str = ""
    pace: str = ""
    since: date | None = None
    until: date | None = None
    before: int | None = None  # a result's id, for paging


Page = tuple[list[Result], int | None]  # newest first, and the `before` of the next page


def games(viewer: User, player: User, search: Search) -> Page:
    """The player's result in each game."""
    found = _shown(viewer.pk, player.pk, are_own=viewer == player).alias(first_game=F("game"), verdict=F("outcome"))
    return _page(list(_matching(found, player, search).values_list("pk")[: PAGE_LENGTH + 1]), PAGE_LENGTH)


def games_and_series(viewer: User, player: User, search: Search, length: int = PAGE_LENGTH) -> Page:
    """A series is there once, as the last of its games that the player has ended and the viewer may see.

    Each result has a `verdict`, which in a series is that of the whole, and the number of `starters`.
    """
    if search == Search():
        rows = _latest(viewer.pk, player.pk, are_own=viewer == player, length=length)
    else:
        shown = _shown(viewer.pk, player.pk, are_own=viewer == player)
        rows = list(_matching(_with_series(shown, player.pk), player, search)[: length + 1])
    return _page(rows, length)


@built_once
def _latest(viewer_id: int, player_id: int, *, are_own: bool, length: int) -> QuerySet[Any, Any]:
    return _with_series(_shown(viewer_id, player_id, are_own=are_own), player_id).order_by("-pk")[: length + 1]


def _with_series(shown: QuerySet[Result], player_id: int) -> QuerySet[Any, Any]:
    starters = Player.objects.filter(game=OuterRef("first_game")).order_by().values("game").annotate(all=Count("pk"))
    return (
        shown.filter(~Exists(shown.filter(game=OuterRef("game__next_game_id"))))
        .annotate(first_game=Coalesce("game__series_id", "game", output_field=BigIntegerField()))
        .annotate(verdict=_verdict(player_id), starters=Subquery(starters.values("all")))
        .values_list("pk", "verdict", "starters")
    )


def has_any(viewer: User, player: User) -> bool:
    return _shown(viewer.pk, player.pk, are_own=viewer == player).exists()


def _shown(viewer_id: int, player_id: int, *, are_own: bool) -> QuerySet[Result]:
    found = Result.objects.filter(user=player_id)
    if are_own:
        return found
    return found.filter(Q(game__public=True) | Q(Exists(Result.objects.filter(game=OuterRef("game"), user=viewer_id))))


def _verdict(player_id: int) -> Case:
    seats = Player.objects.filter(user=player_id)
    return Case(
        When(game__series__isnull=True, then="outcome"),
        When(Exists(seats.filter(game=OuterRef("game"), won_series=True)), then=Value("won")),
        When(game__series_winner__isnull=False, then=Value("lost")),
        When(Exists(seats.filter(game=OuterRef("game__next_game_id"))), then=Value(GOING_ON)),
        When(game__next_game_id__isnull=False, then=Value(LEFT)),
        When(game__next_game_at__isnull=False, then=Value(GOING_ON)),
        default=Value("none"),
    )


def _matching(found: QuerySet[Any, Any], player: User, search: Search) -> QuerySet[Any, Any]:
    return (
        found.none()
        if player in (search.opponent, search.partner)
        else found.filter(_conditions(player, search)).order_by("-pk")
    )


def _page(rows: list[Any], length: int) -> Page:
    """Each row is a result's id and, in a list that has them, its `verdict` and `starters`."""
    results = _RESULT.in_bulk([row[0] for row in rows[:length]])
    games = read_for_a_list([result.game_id for result in results.values()])
    page = []
    for pk, *more in rows[:length]:
        if result := results.get(pk):  # a recount of the ratings may just have replaced it
            result.game = games[result.game_id]
            vars(result).update(zip(("verdict", "starters"), more, strict=False))
            page.append(result)
    return page, rows[length - 1][0] if len(rows) > length else None


def _conditions(player: User, search: Search) -> Q:
    def midnight(day: date) -> datetime:
        return datetime.combine(day, time(), timezone.get_current_timezone())

    wanted = {
        "pace": search.pace,
        "pk__lt": search.before,
        "ended_at__gte": search.since and midnight(search.since),
        "ended_at__lt": search.until and midnight(search.until + timedelta(days=1)),
    }
    conditions = Q(**{lookup: value for lookup, value in wanted.items() if value})
    if search.outcome == COUNTED:
        conditions &= ~Q(outcome=Result.Outcome.NONE) | Q(game__series_number__gt=1)
    elif search.outcome:
        conditions &= Q(verdict__in=[search.outcome, LEFT] if search.outcome == "lost" else [search.outcome])
    if isinstance(search.opponent, str):
        conditions &= _dealt_to(Q(user=None, name=search.opponent))
    elif search.opponent:
        conditions &= _dealt_to(Q(user=search.opponent)) & ~_as_partners(player, search.opponent)
    if search.partner:
        conditions &= _as_partners(player, search.partner)
    if search.name:
        conditions &= _dealt_to(_called(search.name, but=player))
    return conditions


def _dealt_to(seat: Q) -> Q:
    """Only a bot joins a series later, so its first game has everyone."""
    return Q(Exists(Player.objects.filter(seat, game=OuterRef("first_game"))))


def _as_partners(player: User, other: User) -> Q:
    mine = Result.objects.filter(game=OuterRef("game"), user=player, team=OuterRef("team"))
    return Q(Exists(Result.objects.filter(Exists(mine), game=OuterRef("first_game"), user=other)))


def _called(part: str, but: User) -> Q:
    """A name that someone has given up finds them only whole, since a moderator may have taken it away."""
    key = fold(part)
    formerly = FormerName.objects.filter(name_key=key).values("user")
    users = User.objects.filter(Q(name_key__contains=key) | Q(pk__in=formerly), closing=False).exclude(pk=but.pk)
    others = [name for name in (*bots.NAMES, settings.ANONYMOUS_NAME) if key in fold(name)]
    return Q(user__in=users) | Q(user=None, name__in=others)


def opponent_named(name: str) -> User | str:
    """A user, a bot, or the closed accounts."""
    seats = {fold(seat): seat for seat in (*bots.NAMES, settings.ANONYMOUS_NAME)}
    return seats.get(fold(name)) or user_named(name)


def standings(player: User) -> QuerySet[Standing]:
    return Standing.objects.filter(user=player).order_by("-pace")


def recent_ratings(player: User, pace: str) -> list[int]:
    """Oldest first, beginning with the rating before the first of them."""
    rows = [(rating or 0, change or 0) for rating, change in _last_rated(player.pk, pace=pace)][::-1]
    return [rows[0][0] - rows[0][1], *(rating for rating, _ in rows)] if rows else []


@built_once
def _last_rated(player_id: int, *, pace: str) -> QuerySet[Any, Any]:
    rated = Result.objects.filter(user=player_id, pace=pace, rated=True)
    return rated.order_by("-pk").values_list("rating", "rating_change")[:CHART_LENGTH]


def head_to_head(viewer: User, player: User) -> Rivalry | None:
    return Rivalry.objects.filter(user=viewer, rival=player).first()


def partners(player: User) -> QuerySet[Partnership]:
    """The most wins first, and of equals the one that took fewer games."""
    found = player.partnerships.filter(partner__closing=False).select_related("partner")
    return found.order_by("-wins", "games", "pk")


def may_challenge(viewer: User, player: User) -> bool:
    if player == viewer or not player.is_active or player.is_banned:
        return False
    return not (viewer.has_blocked(player.pk) or player.has_blocked(viewer.pk))


def leaderboard(pace: str) -> QuerySet[Standing]:
    """Settled ratings first, then provisional ones."""
    rated = Standing.objects.filter(pace=pace, rating__isnull=False, user__is_active=True)
    in_good_standing = rated.exclude(user__banned_until__gt=timezone.now())
    ranked = in_good_standing.alias(unsettled=Q(rated_games__lt=PROVISIONAL_GAMES)).order_by(
        "unsettled", "-rating", "pk"
    )
    return ranked.select_related("user").defer("slaps")[:LEADERBOARD_LENGTH]


def with_ranks(board: Iterable[Standing]) -> list[tuple[int, Standing]]:
    """Equal ratings share a rank."""
    first_at: dict[tuple[bool, int | None], int] = {}
    return [(first_at.setdefault((row.provisional, row.rating), at), row) for at, row in enumerate(board, 1)]


class SheetLine(NamedTuple):
    game: Game
    gains: list[tuple[str, int]]  # who scored in it, and how much
    face: Face | None  # its winner's


def sheet(user: User, game: Game) -> list[SheetLine]:
    """Its games in order, as far as the user may see them: someone who left a private one sees no more."""
    is_open = game.public or is_in_the_group(user, game)
    games = series_games(game).defer("snapshot").prefetch_related(with_users())
    lines: list[SheetLine] = []
    before: dict[int | str, int] = {}
    for each in games.order_by("pk") if game.series else ():
        players = list(each.players.all())
        if not is_open and each.seat_of(user) is None:
            break
        teams = in_teams(players, each.options.teams)
        gains = [(names_of(team), team[0].score - max(before.get(one.key, 0) for one in team)) for team in teams]
        face = None if each.winner is None else faces_of(map(Player.as_row, players))[each.winner]
        lines.append(SheetLine(each, [(name, gain) for name, gain in gains if gain], face))
        before = {player.key: player.score for player in players}
    return lines
