"""A table's settings. `TableSettings` declares each, for the API, the form, the stored game and the view."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from games.engine.formats import Request, SentRules, Time
from games.engine.formats.requests import ChatMode, Once, Title, example
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.engine.rules.options import A_PAIR
from games.engine.timing import MAX_LIMITS, MIN_LIMITS, PACES, Limits, Pace, SlapMode

MAX_TIME_AHEAD = timedelta(days=366)


def _seconds(name: str) -> Any:
    return Field(None, ge=getattr(MIN_LIMITS, name), le=getattr(MAX_LIMITS, name), description="Defaults to the pace's")


def _usual_slap(table: dict[str, Any]) -> SlapMode:
    return "ahead" if table.get("pace") == "days" else "window"


class SeriesGoal(Request):
    """Games are dealt one after another until someone reaches it."""

    points: int | None = Field(None, ge=1, le=10_000, description="The winner of each game scores its `points`")
    wins: int | None = Field(None, ge=1, le=100)

    @model_validator(mode="after")
    def _is_one_goal(self) -> Self:
        if (self.points is None) == (self.wins is None):
            raise ValueError('it needs either "points" or "wins"')
        return self

    @property
    def target(self) -> int:
        return self.points or self.wins or 0


class TableSettings(Request):
    """A new one needs a default, which the games that are already stored get."""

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
    slap_mode: SlapMode = Field(
        default_factory=_usual_slap, description="`ahead`, the default there, and `reflex` are for a `days` table"
    )

    @field_validator("slap_mode")
    @classmethod
    def _fits_the_pace(cls, slap_mode: SlapMode, info: ValidationInfo) -> SlapMode:
        if slap_mode != "window" and info.data.get("pace") != "days":
            raise ValueError(f'only a table with the pace "days" can have "{slap_mode}"')
        return slap_mode

    @field_validator("rules")
    @classmethod
    def _go_together(cls, rules: SentRules) -> SentRules:
        return rules.checked()

    @property
    def limits(self) -> Limits:
        usual = PACES[self.pace]
        return Limits(
            self.turn_seconds or usual.turn_seconds,
            self.slap_seconds or usual.slap_seconds,
            usual.cut_seconds if self.cut_seconds is None else self.cut_seconds,
            self.abandon_seconds or usual.abandon_seconds,
            self.slap_mode,
        )

    @property
    def is_in_pairs(self) -> bool:
        """Its seats leave no room for larger teams."""
        return self.seats < self.rules.options().teams * (A_PAIR + 1)

    def stored(self) -> dict[str, Any]:
        """As plain values, with the pace's clocks where none was chosen."""
        series = self.series and self.series.model_dump(exclude_none=True)
        plain = self.model_dump(include=set(TableSettings.model_fields)) | asdict(self.limits)
        return plain | {"name": self.name or "", "chat_mode": self.chat_mode or "", "series": series}

    @staticmethod
    def from_stored(values: dict[str, Any]) -> "TableSettings":
        """They are not checked again, so a game opens whatever limits a later release sets."""
        values = values | {"name": values["name"] or None, "chat_mode": values["chat_mode"] or None}
        values["rules"] = SentRules.model_construct(**values["rules"])
        values["series"] = values["series"] and SeriesGoal.model_construct(**values["series"])
        return TableSettings.model_construct(**values)

    def replace(self, **changes: Any) -> "TableSettings":
        """As they would be stored, with those changes."""
        return self.from_stored(self.model_copy(update=changes).stored())

    def with_teams(self, teams: int) -> "TableSettings":
        changes = {"teams": teams} if teams else {"teams": 0, "open_partners": False}
        return self.replace(rules=self.rules.model_copy(update=changes))


class NewTable(TableSettings, Once):
    model_config = example(pace="live", seats=2, turn_seconds=600)

    reflex_slap: bool = Field(False, description="The same as the `slap_mode` `reflex`", exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _translate_reflex_slap(cls, body: Any) -> Any:
        if not isinstance(body, dict) or body.get("reflex_slap") is not True:
            return body
        if body.get("slap_mode") == "ahead":
            raise ValueError('slap_mode: "ahead" cannot go with "reflex_slap"')
        return body | {"slap_mode": "reflex"} if body.get("slap_mode", "window") == "window" else body


class TableChanges(NewTable):
    """A key that is left out stays as it is."""

    model_config = example(seats=6)

    @field_validator("slap_mode")
    @classmethod
    def _fits_the_pace(cls, slap_mode: SlapMode, info: ValidationInfo) -> SlapMode:
        return slap_mode  # that is known only once the table's own pace is

    @field_validator("rules")
    @classmethod
    def _go_together(cls, rules: SentRules) -> SentRules:
        return rules  # likewise

    def applied_to(self, settings: TableSettings) -> TableSettings:
        """At another pace, the clocks and the slap that were not given start afresh."""
        given, afresh = self.model_dump(exclude_unset=True, exclude={"id"}), {"id"}
        if given.get("pace", settings.pace) != settings.pace:
            afresh |= set(Limits.__annotations__)
        elif "reflex_slap" in self.model_fields_set:
            afresh.add("slap_mode")
        if given.get("rules", {}).get("teams") == 0:
            settings = settings.with_teams(0)
        stay = settings.model_dump(exclude=afresh)
        return TableSettings.model_validate(stay | given | {"rules": stay["rules"] | given.get("rules", {})})
