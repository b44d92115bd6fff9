from typing import Literal, NamedTuple

from games.rules.cards import Card, Color

Verb = Literal["play", "cut", "draw", "slap", "uno", "catch", "talk", "resign", "timeout", "close", "pass", "challenge"]

NO_SEAT = -1
ON_TURN = ("play", "draw", "pass", "challenge")  # what only the player on turn can do


class Move(NamedTuple):
    """One entry of a game's log. Only `close` has no seat."""

    do: Verb
    seat: int = NO_SEAT
    card: Card = ""
    copies: int = 1
    color: Color | None = None
    swap: int | None = None
    uno: bool = False
    ms: int | None = None
    target: int | None = None

    @property
    def lands_a_card(self) -> bool:
        return self.do in ("play", "cut")
