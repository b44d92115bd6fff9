"""A game over days, between people who look in at random, play like `normal` bots, and stay for half a minute."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from multiprocessing.pool import Pool
from random import Random
from typing import NamedTuple, cast

from games import bots, rules
from games.deciding import absence, ahead, commands
from games.deciding.state import PRESENCE, PlayerRow, State
from games.deciding.table import Table
from games.deciding.timers import next_timer
from games.formats.moves import postable
from games.formats.requests import NewTable, SentMove, SentPlan
from games.rules.moves import ON_TURN
from games.simulation.game import DEALER, START
from games.simulation.match import GAMES_IN_A_BATCH, seed_of
from games.simulation.rows import SimulatedGame, SimulatedPlayer, SimulatedUser
from games.timing import SlapMode

USUAL_LOOKS = 3
REACTION_SECONDS = (0.3, 0.8)
A_SENSIBLE_PLAN = SentPlan(moves=[], fill=True)


class Visited(NamedTuple):
    days: float
    visits: int  # the looks in which someone took a turn or a reflex slap that the game was waiting for
    slaps: int
    by_lot: int


@dataclass(frozen=True)
class Habits:
    players: int
    seed: str
    options: rules.Options
    looks: float  # by each player, in a day
    plans: bool  # whether they leave a sensible plan and "cut in for me" at every look
    slap_mode: SlapMode

    def play(self, games: int, pool: Pool | None = None) -> Iterator[Visited]:
        return pool.imap(self.game, range(games), GAMES_IN_A_BATCH) if pool else map(self.game, range(games))

    def game(self, number: int) -> Visited:
        return _Game(self, seed_of(self.seed, number)).play()


class _Game:
    def __init__(self, habits: Habits, seed: str) -> None:
        self.habits, self.dice = habits, Random(seed)
        limits = NewTable(pace="days", slap_mode=habits.slap_mode).limits()
        seats = [
            SimulatedPlayer(seat, None, SimulatedUser(seat + 1), seat + 1, order_cut=habits.plans, page_heard_at=START)
            for seat in range(habits.players)
        ]
        self.table = Table(State(SimulatedGame(habits.options, limits, START, pace="days"), seats, None), START)
        self.table.begin(seed, DEALER)
        self.next_look = [self._after_a_while() for _ in seats]
        self.visits: set[tuple[int, datetime]] = set()

    def play(self) -> Visited:
        table = self.table
        while timer := next_timer(table):
            steps = [(timer.at, partial(timer.fire, table))]
            for player in table.players:
                steps.append((self.next_look[player.seat], partial(self._look, player)))
                if step := self._next_step(player):
                    steps.append(step)
            at, take_step = min(steps, key=lambda step: step[0])
            table.now = max(table.now, at)
            take_step()
            absence.settle_pause(table)
        lots = [event["lot"] for made in table.effects.moves for event in made.events if event["kind"] == "slap_lost"]
        return Visited((table.now - START) / timedelta(days=1), len(self.visits), len(lots), sum(lots))

    def _after_a_while(self) -> datetime:
        return self.table.now + timedelta(days=self.dice.expovariate(self.habits.looks))

    def _look(self, player: PlayerRow) -> None:
        self.next_look[player.seat] = self._after_a_while()
        absence.come_back(self.table, player)
        self._stay(player)

    def _stay(self, player: PlayerRow) -> None:
        assert player.user is not None
        player.user.present_until = self.table.now + PRESENCE
        if self.habits.plans and not self.table.game.is_over:
            commands.set_plan(self.table, player, A_SENSIBLE_PLAN)

    def _next_step(self, player: PlayerRow) -> tuple[datetime, partial[None]] | None:
        """What they do next, if they are still there by then."""
        assert player.user is not None
        table, until = self.table, player.user.present_until
        if until is None or until <= table.now or not table.in_play:
            return None
        snapshot, seat = table.dealt, player.seat
        stage, shown_at = ahead.stage(table.game, player, snapshot.position), player.try_reveal_at
        if snapshot.clock.phase == "reflex":
            if seat not in snapshot.awaited:
                return None
            attempt = snapshot.clock.tries.get(seat)
            stage = "ready" if attempt is None else "go" if attempt.revealed_in else "wait"
            shown_at = attempt.reveal_at if attempt else None
        if stage == "ready":
            return table.now, partial(commands.start_reflex, table, player, None, self.dice)
        if stage == "go":
            reaction = timedelta(seconds=self.dice.uniform(*REACTION_SECONDS))
            return cast(datetime, shown_at) + reaction, partial(self._move, player, rules.Move("slap", seat))
        sight = rules.see(snapshot.position, seat)
        plan = bots.Bot(bots.LEVELS["normal"], sight, bots.BLANK, snapshot.clock, table.game.seed).plan()
        if stage == "wait" or plan is None or plan.at >= until:
            return None
        return plan.at, partial(self._move, player, plan.decide())

    def _move(self, player: PlayerRow, move: rules.Move) -> None:
        if move.do in ON_TURN or (move.do == "slap" and self.table.dealt.clock.phase == "reflex"):
            self.visits.add((player.seat, self.next_look[player.seat]))
        commands.move(self.table, player, SentMove.model_validate(postable(move)))
        self._stay(player)
