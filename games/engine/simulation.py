"""Whole games through the site's own deciding code, on an imagined clock, with no database.

In a `Match` bots play live. With `Habits`, people play over days: they look in at random, play like `normal` bots, and
stay for half a minute.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import sha256
from multiprocessing.pool import Pool
from random import Random
from typing import Any, NamedTuple, cast

from games.engine import bots, rules
from games.engine.deciding import absence, ahead, commands
from games.engine.deciding.state import PRESENCE, GameRow, PlayerRow, State, UserRow
from games.engine.deciding.table import Table
from games.engine.deciding.timers import Timer, next_timer
from games.engine.formats.moves import logged, postable
from games.engine.formats.records import export
from games.engine.formats.requests import SentMove, SentPlan
from games.engine.formats.table_settings import TableSettings
from games.engine.rivals import RIVALS
from games.engine.rules.position import ON_TURN
from games.engine.timing import PACES, Clock, Limits, SlapMode

START = datetime(2000, 1, 1, tzinfo=UTC)
DEALER = 0

GAMES_IN_A_BATCH = 20

PERSONALITIES = {str(level): personality for level, personality in bots.LEVELS.items()}
PERSONALITIES |= {key: rival.personality for key, rival in RIVALS.items()}

USUAL_LOOKS = 3
REACTION_SECONDS = (0.3, 0.8)
PLAY_FOR_ME = SentPlan(moves=[], fill=True, refill=True, hand_back=True)  # as the page sends it


def _table(players: list[PlayerRow], options: rules.Options, **settings: Any) -> Table:
    chosen = TableSettings.model_validate({"rules": asdict(options), **settings})
    return Table(State(GameRow(settings=chosen, created_at=START), players, None), START)


class Step(NamedTuple):
    move: rules.Move
    at: datetime
    clock: Clock  # that the move was made under
    position: rules.Position  # after it
    memories: dict[int, bots.Memory]


def play(
    seed: str,
    personalities: Sequence[bots.Personality],
    options: rules.Options,
    limits: Limits,
    start: rules.Position | None = None,
) -> Iterator[Step]:
    """One game, or the rest of one, as those bots play it at a table of the site. The clock skips to each timer."""
    players = [PlayerRow(seat=seat, personality=personality) for seat, personality in enumerate(personalities)]
    table = _table(players, options, **asdict(limits))
    table.begin(seed, DEALER)
    if start:
        table.snapshot = replace(table.dealt, position=start, clock=Clock.afresh(start, limits, START))
    while isinstance(timer := next_timer(table), Timer):
        clock, table.now = table.dealt.clock, max(table.now, timer.at)
        timer.fire(table)
        if table.effects.moves:
            yield Step(table.effects.moves.pop().move, table.now, clock, table.dealt.position, table.dealt.memories)


def seed_of(match_seed: str, number: int) -> str:
    return sha256(f"{match_seed} {number}".encode(errors="backslashreplace")).hexdigest()


class Entrant(NamedTuple):
    level: str  # one of `PERSONALITIES`
    knows_of_teams: bool = True

    def __str__(self) -> str:
        return self.level if self.knows_of_teams else f"{self.level}, unaware"


class Played(NamedTuple):
    winner: Entrant
    moves: int
    turns: int
    seconds: float
    record: str


@dataclass(frozen=True)
class Match:
    entrants: tuple[Entrant, ...]  # by seat
    seed: str
    options: rules.Options
    equal_reflexes: bool

    def play(self, games: int, pool: Pool | None = None) -> Iterator[Played]:
        """In order, and the same whether or not a pool shares the work."""
        return pool.imap(self.game, range(games), GAMES_IN_A_BATCH) if pool else map(self.game, range(games))

    def game(self, number: int) -> Played:
        """Everyone moves on one seat after each game, so that no level keeps the first move."""
        shift = number % len(self.entrants)
        entrants = self.entrants[shift:] + self.entrants[:shift]
        seed = seed_of(self.seed, number)
        steps = list(play(seed, list(map(self._personality, entrants)), self.options, PACES["live"]))
        winner = steps[-1].position.winner
        assert winner is not None
        names = [f"{name} ({entrant})" for name, entrant in zip(bots.NAMES, entrants, strict=False)]
        return Played(
            winner=entrants[winner],
            moves=len(steps),
            turns=sum(step.move.do in ("play", "draw") for step in steps),
            seconds=(steps[-1].at - START).total_seconds(),
            record=json.dumps(export(names, self.options, seed, DEALER, (logged(step.move) for step in steps))),
        )

    def _personality(self, entrant: Entrant) -> bots.Personality:
        personality = replace(PERSONALITIES[entrant.level], knows_of_teams=entrant.knows_of_teams)
        return replace(personality, reflexes=bots.LEVELS["normal"].reflexes) if self.equal_reflexes else personality


class Visited(NamedTuple):
    days: float
    visits: int  # the looks in which someone took a turn or a reflex slap that the game was waiting for
    slaps: int
    by_lot: int
    unattended: int  # its longest run of plays, cuts and draws that nobody made by hand


@dataclass(frozen=True)
class Habits:
    players: int
    seed: str
    options: rules.Options
    looks: float  # by each player, in a day
    plans: bool  # whether they say yes to "Play for me while I am away", which is offered after their first move
    slap_mode: SlapMode

    def play(self, games: int, pool: Pool | None = None) -> Iterator[Visited]:
        return pool.imap(self.game, range(games), GAMES_IN_A_BATCH) if pool else map(self.game, range(games))

    def game(self, number: int) -> Visited:
        return _Game(self, seed_of(self.seed, number)).play()


class _Game:
    def __init__(self, habits: Habits, seed: str) -> None:
        self.habits, self.dice = habits, Random(seed)
        seats = [
            PlayerRow(seat=seat, user=UserRow(seat + 1), order_cut=habits.plans, page_heard_at=START)
            for seat in range(habits.players)
        ]
        self.table = _table(seats, habits.options, pace="days", slap_mode=habits.slap_mode)
        self.table.begin(seed, DEALER)
        self.next_look = [self._after_a_while() for _ in seats]
        self.visits: set[tuple[int, datetime]] = set()

    def play(self) -> Visited:
        table, unattended = self.table, 0
        while isinstance(timer := next_timer(table), Timer):
            steps = [(timer.at, partial(timer.fire, table))]
            for player in table.players:
                steps.append((self.next_look[player.seat], partial(self._look, player)))
                if step := self._next_step(player):
                    steps.append(step)
            at, take_step = min(steps, key=lambda step: step[0])
            table.now = max(table.now, at)
            take_step()
            absence.settle_pause(table)
            unattended = max(unattended, table.dealt.marks.unattended)
        lots = [event["lot"] for made in table.effects.moves for event in made.events if event["kind"] == "slap_lost"]
        return Visited((table.now - START) / timedelta(days=1), len(self.visits), len(lots), sum(lots), unattended)

    def _after_a_while(self) -> datetime:
        return self.table.now + timedelta(days=self.dice.expovariate(self.habits.looks))

    def _look(self, player: PlayerRow) -> None:
        self.next_look[player.seat] = self._after_a_while()
        absence.come_back(self.table, player)
        self._stay(player)

    def _stay(self, player: PlayerRow) -> None:
        assert player.user is not None
        player.user.present_until = self.table.now + PRESENCE
        table = self.table
        if self.habits.plans and not player.plan and player.has_moved(table.dealt) and not table.game.is_over:
            commands.set_plan(table, player, PLAY_FOR_ME)

    def _next_step(self, player: PlayerRow) -> tuple[datetime, partial[None]] | None:
        """What they do next, if they are still there by then."""
        assert player.user is not None
        table, until = self.table, player.user.present_until
        if until is None or until <= table.now or not table.in_play:
            return None
        snapshot, seat = table.dealt, player.seat
        stage, shown_at = ahead.stage(table.game, player, snapshot.position), player.try_reveal_at
        if not player.has_moved(snapshot):
            stage = None  # the page has not asked them yet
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
        sight, memory = rules.see(snapshot.position, seat), snapshot.memory_of(seat)
        scheduled = bots.Bot(bots.LEVELS["normal"], sight, memory, snapshot.clock, table.game.seed).next_move()
        if stage == "wait" or scheduled is None or scheduled.at >= until:
            return None
        return scheduled.at, partial(self._move, player, scheduled.decide())

    def _move(self, player: PlayerRow, move: rules.Move) -> None:
        if move.do in ON_TURN or (move.do == "slap" and self.table.dealt.clock.phase == "reflex"):
            self.visits.add((player.seat, self.next_look[player.seat]))
        commands.move(self.table, player, SentMove.model_validate(postable(move)))
        self._stay(player)


class Days(NamedTuple):
    without_plans: float
    with_plans: float  # and a slap that makes nobody wait
    with_a_reflex_slap: float  # and plans


BY_SEATS = {
    2: Days(4.6, 0.9, 1.5),
    3: Days(6.9, 1.4, 2.5),
    4: Days(8.5, 1.8, 3.4),
    5: Days(10.0, 2.1, 4.1),
    6: Days(11.9, 2.6, 4.8),
    7: Days(13.1, 3.0, 5.4),
    8: Days(14.2, 3.2, 6.3),
    9: Days(15.5, 3.6, 6.9),
    10: Days(16.7, 3.8, 7.4),
}
