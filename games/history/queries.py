"""History, profiles and the leaderboard. Each read walks an index for one page, however many games there are."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

from games.accounts.models import User
from games.accounts.names import fold
from games.engine import bots
from games.models import Game, Player, Result, Rivalry, Standing
from games.models.results import PROVISIONAL_GAMES
from games.tables.queries import is_in_the_group, series_games, with_users
from games.web.guards import user_named

PAGE_LENGTH = 20
CHART_LENGTH = 100
LEADERBOARD_LENGTH = 100
COUNTED = "counted"  # as an outcome to search for: the games that are in a profile's figures
FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(3000, 1, 1)  # that a search may name


@dataclass(frozen=True)
class Search:
    opponent: User | str | None = None  # text is the name on a seat that has no user
    outcome: str = ""
    pace: str = ""
    since: date | None = None
    until: date | None = None
    before: int | None = None  # a result's id, for paging


def matches(viewer: User, player: User, search: Search, length: int = PAGE_LENGTH) -> tuple[list[Result], int | None]:
    """A page of the player's results, newest first, and the `before` of the next page."""
    if search.opponent == player:
        return [], None
    found = Result.objects.filter(_conditions(search), user=player)
    if viewer != player:
        found = found.filter(Q(game__public=True) | _played_in_it(viewer))
    games = Prefetch("game", Game.objects.defer("snapshot").prefetch_related(with_users()))
    page = list(found.order_by("-pk").prefetch_related(games)[: length + 1])
    return page[:length], page[length - 1].pk if len(page) > length else None


def _conditions(search: Search) -> Q:
    def midnight(day: date) -> datetime:
        return datetime.combine(day, time(), timezone.get_current_timezone())

    wanted = {
        "outcome__in": [Result.Outcome.WON, Result.Outcome.LOST] if search.outcome == COUNTED else None,
        "outcome": search.outcome if search.outcome != COUNTED else None,
        "pace": search.pace,
        "pk__lt": search.before,
        "ended_at__gte": search.since and midnight(search.since),
        "ended_at__lt": search.until and midnight(search.until + timedelta(days=1)),
    }
    conditions = Q(**{lookup: value for lookup, value in wanted.items() if value})
    return conditions & _played_in_it(search.opponent) if search.opponent else conditions


def _played_in_it(who: User | str) -> Q:
    if isinstance(who, str):
        return Q(Exists(Player.objects.filter(game=OuterRef("game"), user=None, name=who)))
    return Q(Exists(Result.objects.filter(game=OuterRef("game"), user=who)))


def opponent_named(name: str) -> User | str:
    """A user, a bot, or the closed accounts."""
    seats = {fold(seat): seat for seat in (*bots.NAMES, settings.ANONYMOUS_NAME)}
    return seats.get(fold(name)) or user_named(name)


def standings(player: User) -> QuerySet[Standing]:
    return Standing.objects.filter(user=player).order_by("-pace")


def recent_ratings(player: User, pace: str) -> list[int]:
    """Oldest first, beginning with the rating before the first of them."""
    rated = Result.objects.filter(user=player, pace=pace, rated=True).order_by("-pk")[:CHART_LENGTH]
    rows = [(rating or 0, change or 0) for rating, change in rated.values_list("rating", "rating_change")][::-1]
    return [rows[0][0] - rows[0][1], *(rating for rating, _ in rows)] if rows else []


def head_to_head(viewer: User, player: User) -> Rivalry | None:
    return Rivalry.objects.filter(user=viewer, rival=player).first()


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


def sheet(user: User, game: Game) -> list[SheetLine]:
    """Its games in order, as far as the user may see them: someone who left a private one sees no more."""
    is_open = game.public or is_in_the_group(user, game)
    games = series_games(game).defer("snapshot").prefetch_related("players")
    lines: list[SheetLine] = []
    before: dict[int | str, int] = {}
    for each in games.order_by("pk") if game.series else ():
        players = list(each.players.all())
        if not is_open and each.seat_of(user) is None:
            break
        gains = [(player.name, player.score - before.get(player.key, 0)) for player in players]
        lines.append(SheetLine(each, [(name, gain) for name, gain in gains if gain]))
        before = {player.key: player.score for player in players}
    return lines
