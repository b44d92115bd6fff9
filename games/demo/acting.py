"""Bots' choices, made as the sample players' own moves, on a clock that skips the waiting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from games import bots, rules
from games.actions import deadlines, moves
from games.formats.moves import postable
from games.formats.requests import SentMove
from games.formats.snapshots import Snapshot
from games.models import Game
from games.reads.access import game_and_players
from unosite.accounts.models import User

MINUTES_FOR_A_TURN_OVER_DAYS = (2, 90)


@dataclass
class Stage:
    """Its `now` is passed to every action, which is how weeks of play fit in seconds."""

    now: datetime
    dice: Random
    levels: dict[User, bots.Level]  # how well each sample player plays

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def play(self, game_id: int, until: Callable[[Snapshot], bool] = lambda snapshot: False) -> None:
        people = {player.seat: player.user for player in Game.objects.get(pk=game_id).players.all() if player.user}
        while not (game := game_and_players(game_id, lock=False)[0]).is_over:
            snapshot = Snapshot.from_json(game.snapshot)
            if until(snapshot):
                return
            assert game.deadline is not None
            at, user, plan = min(self._plans(game, snapshot, people), key=lambda it: it[0], default=(None, None, None))
            if at and user and plan and at < game.deadline:
                self.now = max(self.now, at)
                moves.make_move(user, game_id, SentMove.model_validate(postable(plan.decide())), now=self.now)
            else:
                self.now = max(self.now, game.deadline)
                deadlines.meet_deadline(game_id, now=self.now)

    def _plans(
        self, game: Game, snapshot: Snapshot, people: dict[int, User]
    ) -> Iterator[tuple[datetime, User, bots.Plan]]:
        for seat, user in people.items():
            sight = rules.see(snapshot.position, seat)
            if plan := bots.Bot(bots.LEVELS[self.levels[user]], sight, bots.BLANK, snapshot.clock, game.seed).plan():
                slow = game.pace == Game.Pace.DAYS and snapshot.clock.phase == "turn" and seat == sight.turn
                yield plan.at + slow * timedelta(minutes=self.dice.uniform(*MINUTES_FOR_A_TURN_OVER_DAYS)), user, plan
