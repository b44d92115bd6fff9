"""A table's settings."""

from dataclasses import replace
from datetime import timedelta
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from games.engine.formats import Request, SentRules, Time
from games.engine.formats.requests import ChatMode, Once, Title, example
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.engine.timing import MAX_LIMITS, MIN_LIMITS, PACES, Limits, Pace, SlapMode

MAX_TIME_AHEAD = timedelta(days=366)


def _seconds(name: str) -> Any:
    return Field(None, ge=getattr(MIN_LIMITS, name), le=getattr(MAX_LIMITS, name), description="Defaults to the pace's")


def _usual_slap(table: dict[str, Any]) -> SlapMode:
    return "ahead" if table.get("pace") == "days" and not table.get("reflex_slap") else "window"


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
