"""What clients send, over HTTP and over the socket."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from games.engine.formats import Request, Storable, one_line
from games.engine.formats.moves import ClientMove, SentEntry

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


def _not_blank(text: str) -> str:
    if text.isspace():
        raise ValueError("it cannot be blank")
    return text


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), Storable]
Reason = Annotated[str, Field(min_length=1, max_length=MAX_REASON_LENGTH), Storable, AfterValidator(_not_blank)]
ChatText = Annotated[str, Field(min_length=1, max_length=MAX_CHAT_LENGTH), Storable, AfterValidator(_not_blank)]
Title = Annotated[str, Field(max_length=MAX_TITLE_LENGTH), Storable, AfterValidator(one_line)]


class Once(Request):
    """A call that would have a second effect if it were sent twice."""

    model_config = example()

    id: Annotated[str, Field(max_length=MAX_ID_LENGTH)] | None = Field(
        None, description="Sent again within a week under the same id, it succeeds and is applied once"
    )


class Someone(Request):
    model_config = example(name="Capivara")

    name: Name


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
    hand_back: bool = Field(False, description="Tell me instead of following the plan at the moments that matter")
    refill: bool = Field(False, description="Add each card that I draw, or get in a swap, to the plan")


class SentChat(Sent):
    model_config = example(text="Boa sorte!")

    text: ChatText | SkipJsonSchema[None] = None
    phrase: Phrase | None = Field(None, description="Instead of `text`. Each reader gets it in their own language")

    @model_validator(mode="after")
    def _is_one_message(self) -> Self:
        if (self.text is None) == (self.phrase is None):
            raise ValueError('it needs either "text" or "phrase"')
        return self
