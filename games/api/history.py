from datetime import date
from typing import Annotated, cast

from ninja import Field, Query, Router, Schema

from games.api.routing import Request, answers, page_after
from games.formats.answers import Counts, Figures, GameResult, HistoryPage, Outcome, PastGame, Profile
from games.formats.records import Export
from games.models import Result, Standing
from games.reads import history as reads
from games.reads import logs
from games.reads.access import user_named
from games.reads.result import result_for
from games.timing import Pace

router = Router(tags=["History"])

Day = Annotated[date, Field(ge=reads.FIRST_DAY, le=reads.LAST_DAY)]


class Search(Schema):
    player: str | None = Field(None, description="Someone else's history, without their private games")
    opponent: str | None = Field(None, description="A player, a bot, or Anon for closed accounts")
    outcome: Outcome | None = None
    pace: Pace | None = None
    since: Day | None = Field(None, description="The first day, in UTC")
    until: Day | None = Field(None, description="The last day")
    before: int | None = Field(None, ge=1, description="As given in `next`")


@router.get("/games/{int:id}/record", response=answers(Export))
def record(request: Request, id: int) -> Export:
    """The whole game, seed included, once it is finished or abandoned."""
    return logs.record_for(request.auth, id)


@router.get("/games/{int:id}/result", response=answers(GameResult))
def result(request: Request, id: int) -> GameResult:
    """The caller's change of rating, and the game's best moment, once it is finished or abandoned."""
    return result_for(request.auth, id)


@router.get("/history", response=answers(HistoryPage))
def history(request: Request, search: Query[Search]) -> HistoryPage:
    """Ended games, newest first, 20 at a time. A game enters it a moment after its last move."""
    player = user_named(search.player) if search.player else request.auth
    opponent = reads.opponent_named(search.opponent) if search.opponent else None
    wanted = reads.Search(opponent, **search.model_dump(exclude={"player", "opponent"}, exclude_none=True))
    results, before = reads.matches(request.auth, player, wanted)
    return {
        "items": [_past_game(result) for result in results],
        "next": page_after(request, before=before) if before else None,
    }


@router.get("/players/{name}", response=answers(Profile))
def profile(request: Request, name: str) -> Profile:
    player = user_named(name)
    met = reads.head_to_head(request.auth, player)
    return {
        "name": player.username,
        "avatar": player.face.avatar,
        "avatar_color": player.face.avatar_color,
        "standings": [_figures(player.username, standing) for standing in reads.standings(player)],
        "head_to_head": {"games": met.games, "ahead": met.ahead, "behind": met.behind} if met else None,
    }


@router.get("/leaderboard", response=answers(list[Figures]))
def leaderboard(request: Request, pace: Pace = "live") -> list[Figures]:
    """The best 100: settled ratings first, then provisional ones. `games` also counts those that were not rated."""
    return [_figures(standing.user.username, standing) for standing in reads.leaderboard(pace).defer(None)]


def _past_game(result: Result) -> PastGame:
    return {
        "game": result.game_id,
        "pace": cast(Pace, result.pace),
        "ended_at": result.ended_at.isoformat(),
        "players": [player.name for player in result.game.players.all()],
        "winner": result.game.winner,
        "stand_in_won": any(player.away and player.seat == result.game.winner for player in result.game.players.all()),
        "outcome": cast(Outcome, result.outcome),
        "place": result.place,
        "slaps": result.slaps,
        "rating": result.rating,
        "rating_change": result.rating_change,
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
