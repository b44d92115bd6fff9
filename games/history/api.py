from datetime import date
from typing import Annotated, Literal, cast

from ninja import Field, Query, Router, Schema
from typing_extensions import TypedDict

from games.engine.formats.records import Export
from games.engine.rules import Card, options
from games.engine.timing import Pace
from games.history import queries, rows
from games.history.replay import GameResult, result_for
from games.models import Result, Standing
from games.tables.queries import record_for
from games.web.api import ApiRequest, answers, page_after
from games.web.guards import user_named

Outcome = Literal["won", "lost", "none"]

router = Router(tags=["History"])

Day = Annotated[date, Field(ge=queries.FIRST_DAY, le=queries.LAST_DAY)]


class Counts(TypedDict):
    cuts: int
    cuts_suffered: int
    catches: int
    catches_suffered: int


class PartOfASeries(TypedDict):
    """As it stood after one of its games."""

    first_game: int
    number: int
    scores: list[int]
    winner: int | None


class PastGame(Counts):
    """How one game went for one person."""

    game: int
    pace: Pace
    ended_at: str
    players: list[str]
    teams: int  # seat s was in team s mod this, unless it is 0
    winner: int | None
    stand_in_won: bool
    outcome: Outcome
    place: int
    slaps: list[int]
    rating: int | None
    rating_change: int | None
    preset: str
    winning_card: Card | None
    series: PartOfASeries | None


class HistoryPage(TypedDict):
    items: list[PastGame]
    next: str | None


class Figures(Counts):
    """One person at one pace."""

    name: str
    pace: Pace
    rating: int | None
    provisional: bool
    games: int
    rated_games: int
    wins: int
    streak: int
    best_streak: int
    best_slap: int | None
    median_slap: int | None


class HeadToHead(TypedDict):
    """From the caller's side."""

    games: int
    ahead: int
    behind: int


class Partner(TypedDict):
    """The caller's games in one team with that player."""

    name: str
    games: int
    wins: int


class Profile(TypedDict):
    name: str
    avatar: str
    avatar_color: str
    standings: list[Figures]
    head_to_head: HeadToHead | None


class Search(Schema):
    player: str | None = Field(None, description="Someone else's history, without their private games")
    opponent: str | None = Field(None, description="A player, a bot, or Anon for closed accounts")
    partner: str | None = Field(None, description="A player who was in the same team")
    name: str | None = Field(None, pattern=r"^[^\x00]*$", description="Any part of an opponent's name")
    outcome: Outcome | None = None
    pace: Pace | None = None
    since: Day | None = Field(None, description="The first day, in UTC")
    until: Day | None = Field(None, description="The last day")
    before: int | None = Field(None, ge=1, description="As given in `next`")


@router.get("/games/{int:id}/record", response=answers(Export))
def record(request: ApiRequest, id: int) -> Export:
    """The whole game, seed included, once it is finished or abandoned."""
    return record_for(request.auth, id)


@router.get("/games/{int:id}/result", response=answers(GameResult))
def result(request: ApiRequest, id: int) -> GameResult:
    """The caller's change of rating, and the game's best moment, once it is finished or abandoned."""
    return result_for(request.auth, id)


@router.get("/history", response=answers(HistoryPage))
def history(request: ApiRequest, search: Query[Search]) -> HistoryPage:
    """Ended games, newest first, 20 at a time. A game enters it a moment after its last move."""
    player = user_named(search.player) if search.player else request.auth
    opponent = queries.opponent_named(search.opponent) if search.opponent else None
    partner = user_named(search.partner) if search.partner else None
    others = search.model_dump(exclude={"player", "opponent", "partner"}, exclude_none=True)
    wanted = queries.Search(opponent, partner=partner, **others)
    results, before = queries.games(request.auth, player, wanted)
    return {
        "items": [_past_game(result) for result in results],
        "next": page_after(request, before=before) if before else None,
    }


@router.get("/players/{name}", response=answers(Profile))
def profile(request: ApiRequest, name: str) -> Profile:
    player = user_named(name)
    met = queries.head_to_head(request.auth, player)
    return {
        "name": player.username,
        "avatar": player.face.avatar,
        "avatar_color": player.face.avatar_color,
        "standings": [_figures(player.username, standing) for standing in queries.standings(player)],
        "head_to_head": {"games": met.games, "ahead": met.ahead, "behind": met.behind} if met else None,
    }


@router.get("/me/partners", response=answers(list[Partner]))
def partners(request: ApiRequest) -> list[Partner]:
    """The 100 people with whom the caller has won most."""
    best = queries.partners(request.auth)[: queries.LEADERBOARD_LENGTH]
    return [{"name": each.partner.username, "games": each.games, "wins": each.wins} for each in best]


@router.get("/leaderboard", response=answers(list[Figures]))
def leaderboard(request: ApiRequest, pace: Pace = "live") -> list[Figures]:
    """The best 100: settled ratings first, then provisional ones. `games` also counts those that were not rated."""
    return [_figures(standing.user.username, standing) for standing in queries.leaderboard(pace).defer(None)]


def _past_game(result: Result) -> PastGame:
    game, players = result.game, result.game.seated
    series: PartOfASeries = {
        "first_game": game.series_id or game.pk,
        "number": game.series_number,
        "scores": [player.score for player in players],
        "winner": game.series_winner,
    }
    return {
        "game": game.pk,
        "pace": cast(Pace, result.pace),
        "ended_at": result.ended_at.isoformat(),
        "players": [player.name for player in players],
        "teams": game.options.teams,
        "winner": game.winner,
        "stand_in_won": any(player.away and player.seat == game.winner for player in players),
        "outcome": cast(Outcome, result.outcome),
        "place": result.place,
        "slaps": result.slaps,
        "rating": result.rating,
        "rating_change": result.rating_change,
        "preset": options.nearest(game.options),
        "winning_card": rows.winning_card(game, rows.ending_of(game)),
        "series": series if game.series else None,
        **_counts(result),
    }


def _figures(name: str, standing: Standing) -> Figures:
    return {
        "name": name,
        "pace": cast(Pace, standing.pace),
        "rating": standing.rating,
        "provisional": standing.provisional,
        "games": standing.games,
        "rated_games": standing.rated_games,
        "wins": standing.wins,
        "streak": standing.streak,
        "best_streak": standing.best_streak,
        "best_slap": standing.best_slap,
        "median_slap": standing.median_slap,
        **_counts(standing),
    }


def _counts(tally: Result | Standing) -> Counts:
    return cast(Counts, {name: getattr(tally, name) for name in tally.COUNTS})
