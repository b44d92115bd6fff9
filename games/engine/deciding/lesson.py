"""The first lesson: a real game from chosen cards, in which the bots follow a script and no clock runs.

A step is found from the position, so nothing is stored. Should a game ever leave the script, as when its learner
resigns, it goes on as any other.
"""

from datetime import timedelta
from typing import NamedTuple

from games.engine import rules
from games.engine.formats.game_view import LessonTopic
from games.engine.formats.records import StoredLayout
from games.engine.rules import Move

LEARNER, FIRST_BOT, SECOND_BOT = range(3)
A_BOT_THINKS = timedelta(seconds=1.2)
ABANDONED_AFTER = timedelta(hours=2)
SLOWER_BY_MS = {FIRST_BOT: 430, SECOND_BOT: 170}  # than the learner's slap, however long that took

LAYOUT = StoredLayout(
    hands=[
        ["red-3", "red-9", "yellow-8", "green-4", "blue-0", "blue-4", "blue-5", "blue-draw2"],
        ["red-1", "red-3", "yellow-5", "green-6", "blue-1", "blue-2", "blue-3"],
        ["red-draw2", "green-2", "blue-6", "blue-7", "blue-8"],
    ],
    draw=[f"{color}-{number}" for color in ("yellow", "green", "red") for number in (1, 2, 3, 4, 6, 8)],
    discard=["red-5"],
    turn=LEARNER,
)


class Step(NamedTuple):
    top: rules.Card
    move: Move
    topic: LessonTopic = "watch"

    def is_made_by(self, move: Move) -> bool:
        return move._replace(uno=False, ms=None) == self.move


SCRIPT = (
    Step("red-5", Move("play", LEARNER, "red-9"), "nine"),
    Step("red-9", Move("slap", LEARNER), "slap"),
    Step("red-9", Move("slap", SECOND_BOT)),
    Step("red-9", Move("slap", FIRST_BOT)),
    Step("red-9", Move("play", FIRST_BOT, "red-3")),
    Step("red-3", Move("cut", LEARNER, "red-3"), "cut"),
    Step("red-3", Move("play", FIRST_BOT, "red-1")),
    Step("red-1", Move("play", SECOND_BOT, "red-draw2")),
    Step("red-draw2", Move("play", LEARNER, "blue-draw2"), "stack"),
    Step("blue-draw2", Move("draw", FIRST_BOT)),
    Step("blue-draw2", Move("play", FIRST_BOT, "blue-2")),
    Step("blue-2", Move("play", SECOND_BOT, "blue-7")),
    Step("blue-7", Move("play", LEARNER, "blue-4"), "silence"),
    Step("blue-4", Move("play", FIRST_BOT, "blue-1")),
    Step("blue-1", Move("play", SECOND_BOT, "blue-8")),
    Step("blue-8", Move("play", LEARNER, "blue-0", swap=SECOND_BOT), "swap"),
    Step("blue-0", Move("play", FIRST_BOT, "blue-3")),
    Step("blue-3", Move("play", SECOND_BOT, "blue-5")),
    Step("blue-5", Move("play", LEARNER, "blue-6"), "uno"),
    Step("blue-6", Move("uno", LEARNER), "call"),  # only if it was not called with the card
    Step("blue-6", Move("play", FIRST_BOT, "green-6")),
    Step("green-6", Move("play", SECOND_BOT, "green-4", uno=True)),
    Step("green-4", Move("play", LEARNER, "green-2"), "win"),
)


def step_at(position: rules.Position) -> Step | None:
    steps = (step for step in SCRIPT if step.top == position.top and LEARNER not in position.resigned)
    return next((step for step in steps if rules.objection(position, step.move) is None), None)


def topic_at(position: rules.Position) -> LessonTopic:
    step = step_at(position)
    return step.topic if step else "done"


def allows(position: rules.Position, move: Move) -> bool:
    step = step_at(position)
    return step is None or step.is_made_by(move)


def move_of_a_bot(step: Step, position: rules.Position) -> Move:
    if step.move.do != "slap":
        return step.move
    return step.move._replace(ms=dict(position.slaps or ())[LEARNER] + SLOWER_BY_MS[step.move.seat])
