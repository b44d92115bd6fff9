"""The JSON that comes in, goes out and is stored.

This module has what all incoming JSON shares: strict types, and errors that name the key and the cause.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field, create_model

from games.engine import rules

MAX_KEY_SHOWN = 64
Seat = Annotated[int, Field(ge=0)]


class Shape(BaseModel):
    """Unknown keys are ignored, but a known one must have its own type: `true` is no seat, `"2"` no count."""

    model_config = ConfigDict(strict=True, frozen=True)


class Request(Shape):
    """A misspelt key would otherwise be taken for one that was left out."""

    model_config = ConfigDict(extra="forbid")


def _folded(name: object) -> object:
    return name.strip().lower() if isinstance(name, str) else name


def _known_card(card: str) -> str:
    if card not in rules.DECK_ORDER:
        raise ValueError(f"unknown card {json.dumps(card[:40])}; cards look like red-6, blue-skip or wild")
    return card


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character")
    return text


def one_line(text: str) -> str:
    """Without the control characters that could break a mail's subject, or turn the words around it backwards."""
    if all(unicodedata.category(character)[0] in "CMZ" for character in text):
        return ""  # nothing of it would show
    return " ".join(re.sub("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())


def _iso_time(value: object) -> object:
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def _in_utc(time: datetime) -> datetime:
    if not 2000 <= time.year < 9000:
        raise ValueError("that year is out of range")
    return time.astimezone(UTC)


AnyCase = BeforeValidator(_folded)
Storable = AfterValidator(_storable)

CardName = Annotated[str, AnyCase, AfterValidator(_known_card)]
ColorName = Annotated[rules.Color, AnyCase]
Time = Annotated[AwareDatetime, BeforeValidator(_iso_time), AfterValidator(_in_utc)]


class _HouseRules(Shape):
    def options(self) -> rules.Options:
        return rules.Options(**vars(self))

    def checked(self) -> Self:
        """For a whole set of rules. A change to a table's may name only one of these two."""
        options = self.options()
        if options.teams == 1:
            raise ValueError('"teams" is 0, or from 2 to 5')
        if options.open_partners and not options.teams:
            raise ValueError('"open_partners" needs "teams"')
        return self


if TYPE_CHECKING:
    HouseRules = _HouseRules
    SentRules = _HouseRules
else:
    _options = {each.name: (each.type, Field(each.default, **each.metadata)) for each in fields(rules.Options)}
    HouseRules = create_model("HouseRules", __base__=_HouseRules, **_options)
    SentRules = create_model("SentRules", __base__=(_HouseRules, Request), **_options)


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """The first of pydantic's errors, as `key: cause`."""
    error = next(iter(errors))
    cause = str(error["msg"]).removeprefix("Value error, ")
    if error["type"] in ("model_type", "model_attributes_type"):
        cause = "Input should be a JSON object"
    if error["type"] == "extra_forbidden":
        cause = "there is no such key"
    # For a key that may also be null, pydantic adds the name of the type that it tried.
    steps = [str(step) for step in error["loc"] if not str(step).startswith("function-")]
    key = ".".join(step[:MAX_KEY_SHOWN] for step in steps)
    return f"{key}: {cause}" if key else cause
