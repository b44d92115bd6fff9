"""The JSON of the tournaments' API. Times are ISO 8601."""

from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from games.engine.formats import Request
from games.engine.formats.game_view import Settings
from games.engine.formats.requests import Name, Once, Title, example
from games.engine.formats.table_settings import NewTable, TableChanges
from games.engine.rules import MAX_PLAYERS
from games.engine.timing import DAY
from games.tournaments.bracket import How

MAX_BREAK_SECONDS = 7 * DAY


class NewTournament(Once):
    model_config = example(name="Saturday night", advance=2)

    name: Title | None = Field(None, description="Left out, the site makes one")
    table: NewTable | None = Field(None, description="Left out, the group's. With `rules.teams` it is played in pairs")
    advance: int = Field(2, ge=1, lt=MAX_PLAYERS, description="How many go on from each table, but never all")
    break_seconds: float = Field(25, ge=0, le=MAX_BREAK_SECONDS, description="Between two rounds")
    consolation: bool = Field(True, description="Those who are out play on, for fun")


class TournamentChanges(Request):
    """A key that is left out stays as it is."""

    model_config = example(advance=3)

    name: Title | None = None
    table: TableChanges | None = None
    advance: int | None = Field(None, ge=1, lt=MAX_PLAYERS)
    break_seconds: float | None = Field(None, ge=0, le=MAX_BREAK_SECONDS)
    consolation: bool | None = None


class CheckIn(Request):
    model_config = example()

    partner: Name | None = Field(None, description="In pairs, someone who has checked in. null leaves it to the lot")


class Leaving(Request):
    model_config = example()

    name: Name | None = Field(None, description="Left out, the caller. Anyone else takes an organiser")


class TournamentPlayer(TypedDict):
    name: str
    place: int | None  # once they are out, or have won. Those who go out in one round share one, except in the final
    partner: str | None
    left: bool


class TableLine(TypedDict):
    players: list[str]  # one, or a pair
    how: How
    cards: int
    points: int
    decided_by: Literal["place", "points", "lot"]


class TournamentTable(TypedDict):
    game: int | None  # null until it is dealt, and if too few were left to deal it
    players: list[str]  # without bots
    advanced: list[str]  # empty until it has ended
    ranking: list[TableLine]  # likewise. The best come first
    consolation: bool


class TournamentRound(TypedDict):
    number: int
    final: bool
    tables: list[TournamentTable]
    byes: list[str]


class TournamentOutline(TypedDict):
    id: int
    name: str
    status: Literal["check_in", "running", "finished", "cancelled"]
    champions: list[str]


class WholeTournament(TournamentOutline):
    group: int
    season: int | None  # the number of the one whose title it gives
    table: Settings
    advance: int
    break_seconds: float
    consolation: bool
    paused: bool
    plan: str  # at the check-in, in words
    next_round_at: str | None  # during a break
    players: list[TournamentPlayer]
    rounds: list[TournamentRound]


class Trophy(TypedDict):
    won_at: str
    tournament: int | None  # for the members of its group
    name: str | None  # likewise
