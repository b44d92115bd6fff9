"""A move, a position, and the deal."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from games.engine.rules.cards import (
    BLACK,
    COLOR_OF,
    RANK_OF,
    Card,
    Cards,
    Color,
    full_deck,
    in_deck_order,
    points_of,
    shuffled,
)
from games.engine.rules.options import Options

Verb = Literal["play", "cut", "draw", "slap", "uno", "catch", "talk", "resign", "timeout", "close", "pass", "challenge"]

NO_SEAT = -1
ON_TURN = ("play", "draw", "pass", "challenge")  # what only the player on turn can do
CHOICES = (*ON_TURN, "cut")

HAND_SIZE = 7
# Stored with every game and record. When a rule changes, raise it, and keep the old rule for positions that carry an
# older number. A new option that is off by default changes no rule.
RULES_VERSION = 1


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


@dataclass(frozen=True, slots=True)
class Draw4:
    """One that its debtor may still challenge."""

    seat: int
    on_color: Color  # the one that was current before it
    is_bluff: bool  # secret until the verdict


@dataclass(slots=True, kw_only=True)
class Position:
    """The whole state of a game, secrets included. `apply` changes a copy, so treat one as a value."""

    options: Options
    seed: str
    hands: tuple[Cards, ...]  # each in deck order
    draw_pile: Cards  # top first
    discards: Cards  # top last
    color: Color
    turn: int | None  # None once the game is won
    direction: int = 1
    owed: int = 0
    drawn: Card | None = None  # just drawn, and the only card that may be played
    draw4: Draw4 | None = None
    cuttable: bool = False
    silence: bool = False
    slaps: tuple[tuple[int, int], ...] | None = None  # (seat, ms) in log order, while a slap is open
    called: tuple[int, ...] = ()
    resigned: tuple[int, ...] = ()
    shuffles: int = 0
    empty_draws: int = 0
    winner: int | None = None
    rules_version: int = 1  # what is stored without one is of the first

    @property
    def top(self) -> Card:
        return self.discards[-1]

    @property
    def playing(self) -> list[int]:
        """The seats that have not resigned."""
        return [seat for seat in range(len(self.hands)) if seat not in self.resigned]

    @property
    def exposed(self) -> list[int]:
        if self.winner is not None:
            return []
        return [seat for seat, hand in enumerate(self.hands) if len(hand) == 1 and seat not in self.called]

    @property
    def slapped(self) -> list[int]:
        return [seat for seat, _ in self.slaps or ()]

    @property
    def teams_left(self) -> int:
        return len(set(map(self.options.team_of, self.playing)))

    @property
    def winners(self) -> list[int]:
        """The winner, and their partners who have not resigned."""
        if self.winner is None:
            return []
        return [seat for seat in self.playing if seat == self.winner or self.options.are_partners(seat, self.winner)]

    @property
    def points(self) -> int | None:
        """What a won game is worth: the cards left in the losers' hands."""
        if self.winner is None:
            return None
        return sum(points_of(card) for seat in set(self.playing) - set(self.winners) for card in self.hands[seat])

    def rivals_of(self, seat: int) -> list[int]:
        return [other for other in self.playing if other != seat and not self.options.are_partners(seat, other)]

    def seat_after(self, seat: int) -> int:
        while True:
            seat = (seat + self.direction) % len(self.hands)
            if seat not in self.resigned:
                return seat


def deal(players: int, options: Options, seed: str, dealer: int, rules_version: int = RULES_VERSION) -> Position:
    deck = shuffled(full_deck(options.decks), seed, 0)
    dealt = players * HAND_SIZE
    pile = deck[dealt:]
    while pile[0] in BLACK:
        pile = (*pile[1:], pile[0])
    color = COLOR_OF[pile[0]]
    assert color is not None
    position = Position(
        options=options,
        seed=seed,
        hands=tuple(in_deck_order(deck[first : first + HAND_SIZE]) for first in range(0, dealt, HAND_SIZE)),
        draw_pile=pile[1:],
        discards=pile[:1],
        color=color,
        turn=(dealer + 1) % players,
        shuffles=1,
        rules_version=rules_version,
    )
    if options.first_card_acts:
        match RANK_OF[position.top]:
            case "skip":
                position.turn = (dealer + 2) % players
            case "draw2":
                position.owed = 2
            case "reverse":
                position.turn, position.direction = dealer, -1
    return position
