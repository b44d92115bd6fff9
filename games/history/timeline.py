"""A replay as steps, each with its picture. All the slaps at one 9 are one step."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.accounts.faces import Face
from games.engine import rules
from games.history.replay import Frame, drama_of

MAX_HIGHLIGHTS = 4
WORTH_TELLING = 5  # on the scale of `drama_of`

ICONS = {
    "won": "trophy",
    "resigned": "flag",
    "slap_lost": "slap",
    "slapped": "slap",
    "caught": "catch",
    "challenged": "challenge",
    "cut": "cut",
    "swapped": "swap",
    "timed_out": "clock",
    "kept": "pass",
    "called": "call",
}


class Step(NamedTuple):
    frame: Frame  # of its last move
    moves: list[int]
    face: Face | None  # of whoever it is about
    cards: list[str]  # those that landed, or a back for a draw
    icon: str
    cost: int  # in cards, drawn or owed


class Moment(NamedTuple):
    step: Step
    label: str


def steps_of(frames: list[Frame], faces: list[Face]) -> list[Step]:
    steps: list[Step] = []
    slaps: list[int] = []
    for frame in frames:
        if frame is not frames[-1] and [event["kind"] for event in frame.events] == ["slapped"]:
            slaps.append(frame.number)
        elif frame.position.slaps is not None and frame is not frames[-1]:
            steps.append(_step(frame, [frame.number], faces))  # such as a catch, while the slap is open
        else:
            steps.append(_step(frame, [*slaps, frame.number], faces))
            slaps = []
    return steps


def _step(frame: Frame, moves: list[int], faces: list[Face]) -> Step:
    events = frame.events
    if not frame.number:
        return Step(frame, moves, None, [frame.position.top], "", frame.position.owed)
    kinds = {event["kind"] for event in events}
    icon = next((icon for kind, icon in ICONS.items() if kind in kinds), "")
    cards = [card for event in events for card in _landed(event)] or ([] if icon else ["back"])
    count = sum(event["count"] for event in events if event["kind"] == "drew" or event["kind"] == "owes")
    return Step(frame, moves, faces[_subject(events)], cards, icon, count)


def _landed(event: rules.GameEvent) -> list[str]:
    return [event["card"]] * event["count"] if event["kind"] == "played" or event["kind"] == "cut" else []


def _subject(events: list[rules.GameEvent]) -> int:
    """Whoever wins, loses the slap or is caught, and otherwise whoever moved."""
    for event in reversed(events):
        if event["kind"] == "won" or event["kind"] == "slap_lost":
            return event["seat"]
        if event["kind"] == "caught":
            return event["target"]
    return next(event["seat"] for event in events if "seat" in event)


def highlights(steps: list[Step]) -> list[Moment]:
    """The largest debt, and the best step of each other sort, in their order in the game."""
    debt = max(steps, key=lambda step: step.frame.position.owed)
    chosen = {"debt": Moment(debt, _("The largest debt:"))} if debt.frame.position.owed else {}
    # Of equals the later, which mattered more.
    for step in sorted(steps, key=lambda step: (drama_of(step.frame.events), step.frame.number), reverse=True):
        if step.icon and step is not debt and drama_of(step.frame.events) >= WORTH_TELLING:
            chosen.setdefault(step.icon, Moment(step, _("By a whisker:") if step.icon == "slap" else ""))
    return sorted(list(chosen.values())[:MAX_HIGHLIGHTS], key=lambda each: each.step.frame.number)
