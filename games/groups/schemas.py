"""The JSON of the groups' API. Times are ISO 8601."""

from typing import Annotated

from pydantic import AfterValidator, Field
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict

from games.engine.formats import Request, Storable, Time
from games.engine.formats.game_view import Settings
from games.engine.formats.requests import Name, Once, Reason, Someone, Title, example
from games.engine.formats.table_settings import NewTable, TableChanges
from games.engine.timing import MAX_HEAD_START_MS
from games.groups.weekly import Weekly

MAX_SEASON_ROUNDS, MAX_KNOCKOUT = 1000, 64


def _not_empty(name: str) -> str:
    if not name:
        raise ValueError("it cannot be blank")
    return name


def _not_one(players: int) -> int:
    if players == 1:
        raise ValueError("a knock-out takes at least two")
    return players


GroupName = Annotated[Title, AfterValidator(_not_empty)]


class NewGroup(Once):
    model_config = example(name="Sunday table", table={"pace": "days", "seats": 6})

    name: GroupName | SkipJsonSchema[None] = Field(None, description="Left out, the site makes one")
    table: NewTable = Field(default_factory=NewTable, description="Its `starts_at` is the first round's time")
    auto_deal: bool = Field(False, description="Deal the next round when the last has ended")


class GroupChanges(Request):
    """A key that is left out stays as it is."""

    model_config = example(auto_deal=True)

    name: GroupName | None = None
    table: TableChanges | None = None
    auto_deal: bool | None = None
    season_ends_at: Time | None = Field(None, description="null takes the date off")
    season_rounds: int | None = Field(
        None, ge=1, le=MAX_SEASON_ROUNDS, description="This season and later ones end after that many. null lifts it"
    )
    season_knockout: Annotated[int, AfterValidator(_not_one)] | None = Field(
        None, ge=0, le=MAX_KNOCKOUT, description="That many of a season’s best then play for its title. 0 for none"
    )
    weekly: Weekly | None = Field(None, description="A round is dealt every week then. null stops that")
    discord_webhook: str | None = Field(
        None, description="The group’s news is posted to that address of Discord’s. null stops that. It is never shown"
    )


class MemberChanges(Request):
    model_config = example(**{"in": False})

    name: Name | None = Field(None, description="Left out, the caller. Anyone else takes an organiser")
    is_in: bool | None = Field(None, alias="in")
    organiser: bool | None = None
    head_start_ms: int | None = Field(
        None,
        ge=0,
        le=MAX_HEAD_START_MS,
        description="Taken off their slaps from the next round on. Their games are then unrated",
    )


class NewRound(Request):
    model_config = example()

    after: int | None = Field(None, ge=0, description="The group's `round` as last seen. A later one is not repeated")
    even_if_running: bool = Field(False, description="Do not wait for the last round's games to end")
    starts_at: Time | None = Field(None, description="Deal it then, and not now")


class SeasonToEnd(Request):
    model_config = example()

    number: int | None = Field(None, ge=1, description="If that season has already ended, nothing changes")


class Removal(Someone):
    keep_link: bool = Field(False, description="Otherwise it is replaced, so that they cannot return under a new name")


class Vouching(Someone):
    model_config = example(name="Capivara", code="123456")

    code: Annotated[str, Field(max_length=20), Storable] = Field(description="What their browser shows")


class GroupReport(Request):
    model_config = example(reason="Its name is an insult.")

    reason: Reason


GroupMember = TypedDict("GroupMember", {"name": str, "in": bool, "organiser": bool, "head_start_ms": int})


class Line(TypedDict):
    """One person in the standings."""

    rank: int | None  # equals share one, and someone who has yet to play has none
    name: str
    points: int
    games: int
    wins: int
    form: list[int]  # the points of their last five games, oldest first


class SeasonOutline(TypedDict):
    number: int
    started_at: str
    ends_at: str | None
    ended_at: str | None
    rounds: int | None  # after which it ends
    rounds_played: int
    knockout: int  # how many of its best play for the title once it has ended, or 0
    champions: list[str]  # once it has ended, and its knock-out too. With none, several if they are level


class WholeSeason(SeasonOutline):
    standings: list[Line]


class LetBackIn(TypedDict):
    name: str
    by: list[str]  # the members who vouched, or the account itself
    at: str


class GroupOutline(TypedDict):
    id: int
    name: str


class WholeGroup(GroupOutline):
    invite: str
    closed: bool
    members: list[GroupMember]
    removed: list[str]  # for organisers
    standings: list[Line]
    season: SeasonOutline
    table: Settings
    auto_deal: bool
    round: int  # the last one's number, or 0
    round_at: str | None
    weekly: Weekly | None
    chats: list[str]  # the services on which its news is posted: `discord`, `telegram`
    running: list[int]  # games
    asking_to_be_let_in: list[str]  # those for whom the caller may vouch
    let_back_in: list[LetBackIn]  # in the last seven days


class GroupGame(TypedDict):
    id: int
    round: int
    status: str
    annulled: bool
    players: list[str]
    points: list[int] | None  # by seat, if it counts


class Climb(TypedDict):
    """What one game did to the caller's line in its season."""

    gained: int
    points: int
    rank: int
    rank_without: int | None  # before that game; null if it was their first


class GroupGamesPage(TypedDict):
    items: list[GroupGame]
    next: str | None


class Dealt(TypedDict):
    games: list[int]
