"""What all incoming JSON shares: strict types, and errors that name the key and the cause."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from games import rules


class Shape(BaseModel):
    """Unknown keys are ignored, but a known one must have its own type: `true` is no seat, `"2"` no count."""

    model_config = ConfigDict(strict=True, frozen=True)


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


AnyCase = BeforeValidator(_folded)
Storable = AfterValidator(_storable)

CardName = Annotated[str, AnyCase, AfterValidator(_known_card)]
ColorName = Annotated[rules.Color, AnyCase]
Seat = Annotated[int, Field(ge=0)]


class HouseRules(Shape):
    slap: bool = True
    silence: bool = True
    swap: bool = True
    cut: bool = True
    pairs: bool = True
    stack: bool = True
    decks: int = Field(1, ge=1, le=2)

    def options(self) -> rules.Options:
        return rules.Options(**self.model_dump())


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """The first of pydantic's errors, as `key: cause`."""
    error = next(iter(errors))
    cause = str(error["msg"]).removeprefix("Value error, ")
    if error["type"] in ("model_type", "model_attributes_type"):
        cause = "Input should be a JSON object"
    key = ".".join(str(step) for step in error["loc"])
    return f"{key}: {cause}" if key else cause
