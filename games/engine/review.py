"""What a record tells: how the chances moved, where the cards came from, and which choices cost something."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from games.engine import bots, rules
from games.engine.bots import teamwork
from games.engine.bots.heuristic import cards_left
from games.engine.formats.moves import Postable, postable
from games.engine.formats.records import Record, Step
from games.engine.odds import advice, model
from games.engine.rules import Move, Position, Sight
from games.engine.rules.events import DrawReason
from games.engine.rules.position import ON_TURN

# A smaller loss is within the model's own error. `docs/review.md` plays the larger ones out.
A_MISTAKE = 0.03
MAX_MISTAKES = 3  # for each seat
DIGITS = 4

Cause = Literal["draw", "debt", "slap", "talk", "caught", "timeout"]

CAUSES: dict[DrawReason, Cause] = {
    "turn": "draw",
    "debt": "debt",
    "draw4": "debt",
    "bluff": "debt",
    "slap": "slap",
    "talk": "talk",
    "catch": "caught",
    "timeout": "timeout",
}


class CardsTaken(TypedDict):
    draw: int
    debt: int
    slap: int
    talk: int
    caught: int
    timeout: int


class Missed(TypedDict):
    """The numbers of the moves that gave each chance."""

    cuts: list[int]
    catches: list[int]


class Tallies(TypedDict):
    cards_taken: list[CardsTaken]
    missed: list[Missed]


class BetterMove(Postable):
    seat: int


class Mistake(TypedDict):
    move: int
    seat: int
    better: BetterMove
    loss: float


class Judgement(TypedDict):
    chances: list[list[float]]
    mistakes: list[Mistake]
    choices: list[int]


class Review(Judgement, Tallies):
    """`cards_taken`, `missed` and `choices` are by seat. The last is how many of its turns offered a choice."""


class Played(NamedTuple):
    """A record's game, as far as its moves are legal."""

    opening: Position
    steps: list[Step]

    @classmethod
    def of(cls, record: Record) -> "Played":
        played = cls(record.opening(), [])
        with suppress(rules.Illegal):
            for step in record.steps_from(played.opening):
                played.steps.append(step)
        return played

    @property
    def seats(self) -> range:
        return range(len(self.opening.hands))


def review(played: Played) -> Review:
    return {**judgement(played), **tallies(played)}


def tallies(played: Played) -> Tallies:
    taken = [CardsTaken(draw=0, debt=0, slap=0, talk=0, caught=0, timeout=0) for _ in played.seats]
    for event in (event for step in played.steps for event in step.events):
        if event["kind"] == "drew":
            taken[event["seat"]][CAUSES[event["why"]]] += event["count"]
    missed = [Missed(cuts=[], catches=[]) for _ in played.seats]
    for seat, number in _missed_cuts(played.steps):
        missed[seat]["cuts"].append(number)
    for seat, number in _missed_catches(played.steps):
        missed[seat]["catches"].append(number)
    return {"cards_taken": taken, "missed": missed}


def _missed_cuts(steps: Sequence[Step]) -> Iterator[tuple[int, int]]:
    """Another's card whose twin was held until the player on turn went on. A cut that hurts a partner is no miss."""
    landed, its_player = 0, None
    for number, (before, move, _, _) in enumerate(steps, 1):
        if before.cuttable and move.do in (*ON_TURN, "timeout"):
            for seat in set(before.playing) - {its_player, move.seat}:
                if before.top in before.hands[seat]:
                    sight = rules.see(before, seat)
                    if teamwork.harmless([move for move in sight.legal if move.do == "cut"], sight):
                        yield seat, landed
        if move.lands_a_card:
            landed, its_player = number, move.seat


def _missed_catches(steps: Sequence[Step]) -> Iterator[tuple[int, int]]:
    """A rival who stayed exposed through someone's turn, which outlasts the grace as a rule, and was never caught."""
    began: dict[int, int] = {}
    outlasted: set[int] = set()
    for number, (before, move, after, _) in enumerate(steps, 1):
        outlasted |= began.keys() if move.do in (*ON_TURN, "timeout") else set()
        for seat in sorted(began.keys() - set(after.exposed)):
            if seat in outlasted and not (move.do == "catch" and move.target == seat):
                yield from ((rival, began[seat]) for rival in before.rivals_of(seat))
            del began[seat]
            outlasted.discard(seat)
        began = dict.fromkeys(after.exposed, number) | began


def judgement(played: Played) -> Judgement:
    chances = [model.chances(played.opening)]
    for step in played.steps:
        only_slapped = step.move.do == "slap" and step.after.slaps is not None
        chances.append(chances[-1] if only_slapped else model.chances(step.after))
    mistakes, choices = [], []
    for seat in played.seats:
        made = list(choices_of(played, seat))
        losses = sorted(filter(None, map(Choice.mistake, made)), key=lambda mistake: -mistake["loss"])
        mistakes += losses[:MAX_MISTAKES]
        choices.append(len(made))
    return {
        "chances": [[round(chance, DIGITS) for chance in each] for each in chances],
        "mistakes": sorted(mistakes, key=lambda mistake: mistake["move"]),
        "choices": choices,
    }


class Choice(NamedTuple):
    """A turn with more than one move, and all that its player knew."""

    number: int
    made: Move
    sight: Sight
    memory: bots.Memory

    def worth(self, moves: list[Move]) -> dict[Move, float]:
        return dict(zip(moves, advice.weigh(moves, self.sight, self.memory), strict=True))

    def compared(self, move: Move) -> tuple[Move, float]:
        """The best move, and what the given one loses against it. Drawing by choice is never advised."""
        advisable = [each for each in advice.choices(self.sight) if not advice.is_a_free_draw(each, self.sight)]
        worth = self.worth(list(dict.fromkeys([*advisable, move])))
        best = max(advisable, key=worth.__getitem__)
        return best, max(worth[best] - worth[move], 0)

    def mistake(self) -> Mistake | None:
        best, loss = self.compared(self.made)
        if loss < A_MISTAKE:
            return None
        called = best._replace(uno=best.lands_a_card and cards_left(best, self.sight) == 1)
        better: BetterMove = {"seat": best.seat, **postable(called)}
        return {"move": self.number, "seat": best.seat, "better": better, "loss": round(loss, DIGITS)}


def choices_of(played: Played, seat: int) -> Iterator[Choice]:
    memories = {seat: bots.BLANK}
    for number, (before, move, _, events) in enumerate(played.steps, 1):
        if move.seat == seat and move.do in ON_TURN:
            sight = rules.see(before, seat)
            if len(advice.choices(sight)) > 1 and not (len(sight.hand) == 1 and move.lands_a_card):
                yield Choice(number, move._replace(uno=False), sight, memories[seat])
        memories = bots.remembered(memories, before, events)
