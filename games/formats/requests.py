"""What clients send, over HTTP and over the socket."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from games.bots import Level
from games.formats.moves import ClientMove, SentEntry
from games.formats.shapes import Request, SentRules, Storable, Time, one_line
from games.rules import MAX_PLAYERS, MIN_PLAYERS
from games.timing.limits import LEAST, MOST, PACES, Limits, Pace, SlapMode

MAX_ID_LENGTH = 64
MAX_CHAT_LENGTH = 500
MAX_REASON_LENGTH = 1000
MAX_NAME_LENGTH = 150
MAX_TITLE_LENGTH = 60  # a table's or a group's name
MAX_PLAN_LENGTH = 216  # two decks

ChatMode = Literal["free", "phrases", "off"]  # from the freest to the strictest
Phrase = Literal[
    "good_luck", "well_played", "good_game", "thanks", "oops", "sorry", "come_on", "payback", "close_one", "one_more",
    "laugh", "wow", "cry", "fume", "clap", "cool",
]  # fmt: skip


def example(**body: Any) -> ConfigDict:
    """What the interactive docs fill in. Left to themselves they make up every key, an `id` and a `seen` too."""
    return ConfigDict(json_schema_extra={"examples": [body]})


def _seconds(name: str) -> Any:
    return Field(None, ge=getattr(LEAST, name), le=getattr(MOST, name), description="Defaults to the pace's")


def _not_blank(text: str) -> str:
    if text.isspace():
        raise ValueError("it cannot be blank")
    return text


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), Storable]
Reason = Annotated[str, Field(min_length=1, max_length=MAX_REASON_LENGTH), Storable, AfterValidator(_not_blank)]
ChatText = Annotated[str, Field(min_length=1, max_length=MAX_CHAT_LENGTH), Storable, AfterValidator(_not_blank)]
Title = Annotated[str, Field(max_length=MAX_TITLE_LENGTH), Storable, AfterValidator(one_line)]


def _usual_slap(table: dict[str, Any]) -> SlapMode:
    return "ahead" if table.get("pace") == "days" and not table.get("reflex_slap") else "window"


class Once(Request):
    """A call that would have a second effect if it were sent twice."""

    model_config = example()

    id: Annotated[str, Field(max_length=MAX_ID_LENGTH)] | None = Field(
        None, description="Sent again within a week under the same id, it succeeds and is applied once"
    )


class SeriesGoal(Request):
    """Games are dealt one after another until someone reaches it."""

    points: int | None = Field(None, ge=1, le=10_000, description="The winner of each game scores its `points`")
    wins: int | None = Field(None, ge=1, le=100)

    @model_validator(mode="after")
    def _is_one_goal(self) -> Self:
        if (self.points is None) == (self.wins is None):
            raise ValueError('it needs either "points" or "wins"')
        return self


class NewTable(Once):
    model_config = example(pace="live", seats=2, turn_seconds=600)

    name: Title | None = Field(None, description='Shown instead of "Table 12"')
    pace: Pace = "live"
    seats: int = Field(4, ge=MIN_PLAYERS, le=MAX_PLAYERS)
    public: bool = True
    start_when_full: bool = False
    starts_at: Time | None = Field(None, description="With its offset. The table then deals, if two are seated")
    rated: bool = Field(True, description="false keeps the game out of the ratings")
    rules: SentRules = Field(default_factory=SentRules)
    series: SeriesGoal | None = None
    chat_mode: ChatMode | None = Field(None, description="The site's or the group's applies where it is stricter")
    turn_seconds: float | None = _seconds("turn_seconds")
    slap_seconds: float | None = _seconds("slap_seconds")
    cut_seconds: float | None = _seconds("cut_seconds")
    abandon_seconds: float | None = _seconds("abandon_seconds")
    reflex_slap: bool = Field(False, description="The same as the `slap_mode` `reflex`")
    slap_mode: SlapMode = Field(
        default_factory=_usual_slap, description="`ahead`, the default there, and `reflex` are for a `days` table"
    )

    @field_validator("reflex_slap")
    @classmethod
    def _only_over_days(cls, reflex_slap: bool, info: ValidationInfo) -> bool:
        if reflex_slap and info.data.get("pace") != "days":
            raise ValueError('only a table with the pace "days" can have it')
        return reflex_slap

    @field_validator("slap_mode")
    @classmethod
    def _fits_the_table(cls, slap_mode: SlapMode, info: ValidationInfo) -> SlapMode:
        if slap_mode != "window" and info.data.get("pace") != "days":
            raise ValueError(f'only a table with the pace "days" can have "{slap_mode}"')
        if slap_mode == "ahead" and info.data.get("reflex_slap"):
            raise ValueError('"ahead" cannot go with "reflex_slap"')
        return slap_mode

    def limits(self) -> Limits:
        chosen = self.model_dump(include=set(Limits.__annotations__), exclude_none=True)
        return replace(PACES[self.pace], **chosen | ({"slap_mode": "reflex"} if self.reflex_slap else {}))

    def changed(self, changes: "NewTable") -> "NewTable":
        """With the keys that were given. At another pace, the clocks and the slap that were not start afresh."""
        given, kept = changes.model_dump(exclude_unset=True), self.model_dump()
        if given.get("pace", self.pace) != self.pace:
            kept = self.model_dump(exclude={*Limits.__annotations__, "reflex_slap"})
        elif given.keys() & {"slap_mode", "reflex_slap"}:
            kept = self.model_dump(exclude={"slap_mode", "reflex_slap"})
        return NewTable.model_validate(kept | given | {"rules": kept["rules"] | given.get("rules", {})})


class TableChanges(NewTable):
    """A key that is left out stays as it is."""

    model_config = example(seats=6)

    # Whether they fit is known only once the table's own pace is.
    @field_validator("reflex_slap")
    @classmethod
    def _only_over_days(cls, reflex_slap: bool, info: ValidationInfo) -> bool:
        return reflex_slap

    @field_validator("slap_mode")
    @classmethod
    def _fits_the_table(cls, slap_mode: SlapMode, info: ValidationInfo) -> SlapMode:
        return slap_mode


class Joining(Request):
    model_config = example()

    invite: str | None = Field(None, max_length=200, description="Needed for a private table")


class PlayNow(Once):
    model_config = example(pace="live")

    pace: Pace = "live"


class NewBot(Once):
    model_config = example(level="normal")

    level: Level = "normal"


class Someone(Request):
    model_config = example(name="Capivara")

    name: Name


class NewReport(Request):
    """About the whole game, unless it names a player or a message."""

    model_config = example(reason="Someone is stalling on purpose.")

    reason: Reason
    player: Name | None = None
    message: int | None = Field(None, ge=0, description="A chat message's `number`")


class NewVacation(Request):
    model_config = example(days=1)

    days: int = Field(ge=1)


class Sent(Request):
    """What makes a move or a message safe to send over a bad line."""

    model_config = example()

    id: Annotated[str, Field(max_length=MAX_ID_LENGTH), Storable] | None = Field(
        None, description="Sent again under the same id, it succeeds and is applied once"
    )
    seen: int | None = Field(None, ge=0, description="The version that the player was looking at")


class SentOrders(Sent):
    model_config = example(cut=True)

    cut: bool | None = Field(None, description="Cut in for me as the window closes")
    forced: bool | None = Field(None, description="Make my move when there is exactly one")
    uno: bool | None = Field(None, description="Call for me when someone else's swap leaves me one card")


class SentMove(Sent, ClientMove):
    model_config = example(do="draw") | Request.model_config

    early: bool = Field(False, description="For the `slap` of a try: it was made before the 9 showed")


class SentPlan(Sent):
    model_config = example(moves=[{"card": "red-6"}, {"card": "wild", "color": "blue"}])

    moves: list[SentEntry] = Field(max_length=MAX_PLAN_LENGTH, description="In order. An empty list clears the plan")
    fill: bool = Field(False, description="Add the rest of the hand after those, in a sensible order")
    call_me: bool = Field(False, description="While a rival has one card, tell me instead of following the plan")


class SentChat(Sent):
    model_config = example(text="Boa sorte!")

    text: ChatText | SkipJsonSchema[None] = None
    phrase: Phrase | None = Field(None, description="Instead of `text`. Each reader gets it in their own language")

    @model_validator(mode="after")
    def _is_one_message(self) -> Self:
        if (self.text is None) == (self.phrase is None):
            raise ValueError('it needs either "text" or "phrase"')
        return self
