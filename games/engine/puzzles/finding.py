"""Deals endgames at random, and keeps those that make a good puzzle for a day of the week."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import Any, Literal, NamedTuple, cast

from games.engine import bots, rules
from games.engine.bots import heuristic
from games.engine.formats import records
from games.engine.formats.moves import logged
from games.engine.puzzles.search import OPTIONS, Search, TooLarge, moves_of
from games.engine.rules import Move, Position
from games.engine.rules.cards import BLACK, COLOR_OF, RANK_OF, full_deck, in_deck_order

Theme = Literal["pair", "swap", "stack", "skip"]

SOLVER = 0
PILE = 6
MIN_FIRST_MOVES = 3
LINE_LENGTHS = range(4, 19)  # everyone's moves, so that it takes about a minute
MAX_POSITIONS = 3000  # so that the site answers any move at once
NO_SEED = "0" * 64

THEMES: dict[Theme, Callable[[Position, Move], bool]] = {
    "pair": lambda position, move: move.copies == 2,
    "swap": lambda position, move: move.swap is not None,
    "stack": lambda position, move: move.lands_a_card and position.owed > 0,
    "skip": lambda position, move: move.lands_a_card and RANK_OF[move.card] == "skip",
}
# Swaps come about most easily, and would otherwise take most days.
TRIES_FOR_A_THEME: dict[Theme, int] = {"pair": 400, "swap": 60, "stack": 600, "skip": 400}


class Level(NamedTuple):
    rivals: tuple[int, ...]  # any of these numbers
    cards: tuple[int, ...]  # likewise, for the solver. A rival has from 3 to as many
    one_in: range  # how seldom a solver who moves at random wins


WEEK = (  # from Monday
    Level((1,), (3,), range(3, 7)),
    Level((1,), (3, 4), range(7, 11)),
    Level((1, 2), (3, 4), range(11, 16)),
    Level((1, 2), (4,), range(16, 25)),
    Level((1, 2), (4,), range(25, 45)),
    Level((1, 2), (4, 5), range(45, 80)),
    Level((1, 2), (4, 5), range(80, 10**9)),
)


class Found(NamedTuple):
    position: Position
    theme: Theme
    line: list[Move]  # one that wins, with every call of UNO

    @property
    def layout(self) -> records.ExportedLayout:
        at = self.position
        hands, draw, discard = list(map(list, at.hands)), list(at.draw_pile), list(at.discards)
        return {"hands": hands, "draw": draw, "discard": discard, "turn": SOLVER, "direction": 1, "color": at.color}

    def record(self) -> dict[str, Any]:
        names = ["You", *bots.NAMES][: len(self.position.hands)]
        record = records.export(names, OPTIONS, NO_SEED, 0, map(logged, self.line), position=self.layout)
        return {**record, "theme": self.theme}


def find(seed: str, weekday: int) -> Found:
    dice, level = Random(seed.encode(errors="backslashreplace")), WEEK[weekday]
    while True:
        theme = dice.choice(list(THEMES))
        for _ in range(TRIES_FOR_A_THEME[theme]):
            with suppress(TooLarge):
                if found := _as_a_puzzle(_endgame(dice, level, theme), level, theme):
                    return found


def nth_of(seed: str, number: int) -> Found:
    return find(f"{seed} {number}", number % len(WEEK))


def _endgame(dice: Random, level: Level, theme: Theme) -> Position:
    """At random, among those that have the cards for that theme."""
    most = dice.choice(level.cards)
    sizes = [most, *(dice.randint(3, most) for _ in range(dice.choice(level.rivals)))]
    ends = [sum(sizes[:seat]) for seat in range(len(sizes) + 1)]
    while True:
        *cards, top = dice.sample(full_deck(1), ends[-1] + PILE + 1)
        if top not in BLACK and _has_the_cards(theme, cards[: sizes[0]], cards[sizes[0] : ends[-1]]):
            return Position(
                options=OPTIONS,
                seed=NO_SEED,
                hands=tuple(in_deck_order(cards[start:end]) for start, end in pairwise(ends)),
                draw_pile=tuple(cards[ends[-1] :]),
                discards=(top,),
                color=cast(rules.Color, COLOR_OF[top]),
                turn=SOLVER,
            )


def _has_the_cards(theme: Theme, mine: list[rules.Card], theirs: list[rules.Card]) -> bool:
    if theme == "pair":
        return any(mine.count(card) == 2 for card in mine if card not in BLACK)
    rank = {"swap": "0", "stack": "draw2", "skip": "skip"}[theme]
    return all(rank in map(RANK_OF.get, cards) for cards in ([mine, theirs] if theme == "stack" else [mine]))


def _as_a_puzzle(position: Position, level: Level, theme: Theme) -> Found | None:
    first_moves, search = moves_of(position), Search(SOLVER, most=MAX_POSITIONS)
    if len(first_moves) < MIN_FIRST_MOVES or any(search.wins(after) for after in _after_the_obvious(position)):
        return None
    if len(search.winning_moves(position)) != 1 or round(1 / search.luck(position)) not in level.one_in:
        return None
    if Search(SOLVER, barred=THEMES[theme], most=MAX_POSITIONS).wins(position):
        return None
    steps = list(search.line(position))
    if len(steps) not in LINE_LENGTHS:
        return None
    befores = [position, *(each.position for each in steps)]
    if not any(
        each.move.seat == SOLVER and THEMES[theme](at, each.move) for at, each in zip(befores, steps, strict=False)
    ):
        return None
    for move in first_moves:  # the refutations must be quick to find too
        search.length(rules.apply(position, move)[0])
    return Found(position, theme, _with_calls(position, [each.move for each in steps]))


def _after_the_obvious(position: Position) -> list[Position]:
    """The obvious moves are those that a `normal` bot would make."""
    moves = moves_of(position)
    weights = heuristic.weigh(moves, rules.see(position, SOLVER), bots.BLANK)
    return [
        rules.apply(position, move)[0] for move, weight in zip(moves, weights, strict=True) if weight == max(weights)
    ]


def _with_calls(position: Position, moves: list[Move]) -> list[Move]:
    line = []
    for move in moves:
        position = rules.apply(position, move._replace(uno=move.lands_a_card))[0]
        line.append(move._replace(uno=move.lands_a_card and len(position.hands[move.seat]) == 1))
        for seat in position.exposed:  # by a swap
            line.append(Move("uno", seat))
            position = rules.apply(position, line[-1])[0]
    return line
