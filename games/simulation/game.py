from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from games import bots, rules
from games.timing import Clock, Limits

START = datetime(2000, 1, 1, tzinfo=UTC)
DEALER = 0


class Step(NamedTuple):
    move: rules.Move
    at: datetime
    clock: Clock  # that the move was made under
    position: rules.Position  # after it
    memories: dict[int, bots.Memory]


def play(seed: str, tempers: Sequence[bots.Temper], options: rules.Options, limits: Limits) -> Iterator[Step]:
    """One game, as those bots would play it at a table."""
    position, clock, now = rules.deal(len(tempers), options, seed, DEALER), Clock.at_the_deal(limits, START), START
    memories = {seat: bots.BLANK for seat, temper in enumerate(tempers) if temper.remembers}
    while position.winner is None:
        sights = [rules.see(position, seat) for seat in range(len(tempers))]
        while True:
            plans = (
                bots.Bot(temper, sight, memories.get(seat, bots.BLANK), clock, seed).plan()
                for seat, (temper, sight) in enumerate(zip(tempers, sights, strict=True))
                if sight.legal
            )
            plan = min(filter(None, plans), key=lambda plan: plan.at, default=None)
            if plan and plan.at <= clock.ends_at:
                break
            assert clock.phase == "cut", "a bot let its time run out"
            now, clock = clock.ends_at, clock.start_turn(limits, clock.ends_at)
        now, move, before = max(now, plan.at), plan.decide(), position
        position, events = rules.apply(before, move)
        memories = bots.remembered(memories, before, events)
        yield Step(move, now, clock, position, memories)
        clock = clock.after(move, before, position, limits, now)
