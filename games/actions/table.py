import secrets
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.db import transaction

from games import pushes, rules
from games.formats.moves import logged
from games.formats.snapshots import Entry, Snapshot
from games.formats.views import View
from games.models import Game, Move, Player
from games.reads.access import check_may_watch, seat_of
from games.reads.views import Views, all_views, view_for
from games.refusals import Refused
from games.rules.moves import NO_SEAT
from games.timing import Clock, Marks
from unosite.accounts.models import User

# A view carries this many moves; a page that has missed more asks for the rest.
RECENT_MOVES = 6


class Table:
    """A locked game in the middle of a change. It has one `now`, and one new version if anything changes."""

    def __init__(self, game: Game, now: datetime) -> None:
        self.game = game
        self.now = now
        self.players = list(game.players.all())
        self.snapshot = game.read_snapshot()
        self.changed = False
        self._views: Views | None = None

    @property
    def dealt(self) -> Snapshot:
        assert self.snapshot is not None
        return self.snapshot

    @property
    def in_play(self) -> bool:
        return self.game.status == Game.Status.PLAYING

    def player(self, user: User) -> Player:
        check_may_watch(user, self.game, self.players)
        if player := seat_of(user, self.players):
            return player
        raise Refused("not_seated")

    def touch(self) -> int:
        """Note that the table has changed. Returns the version that the change will have."""
        if not self.changed:
            self.changed = True
            self.game.version += 1
        return self.game.version

    def deal(self) -> None:
        game = self.game
        game.seed = secrets.token_hex(32)
        game.dealer = secrets.randbelow(len(self.players))
        game.status, game.started_at = Game.Status.PLAYING, self.now
        self.snapshot = Snapshot(
            position=rules.deal(len(self.players), game.options, game.seed, game.dealer),
            clock=Clock.at_the_deal(game.limits, self.now),
            marks=Marks(moved=self.touch()),
        )

    def make(self, move: rules.Move, client_id: str | None = None) -> None:
        """Put a move through the rules, and log it."""
        before = self.dealt
        try:
            position, events = rules.apply(before.position, move)
        except rules.Illegal as illegal:
            raise Refused(illegal.code) from None
        entry = Entry(number=before.moves + 1, events=events)
        self.snapshot = Snapshot(
            position=position,
            clock=before.clock.after(move, before.position, position, self.game.limits, self.now),
            marks=before.marks.after(move, before.position, position, self.touch()),
            log=(*before.log, entry)[-RECENT_MOVES:],
        )
        Move.objects.create(
            game=self.game,
            number=entry["number"],
            seat=None if move.seat == NO_SEAT else move.seat,
            body=logged(move),
            events=events,
            client_id=client_id,
            at=self.now,
        )
        if position.winner is not None:
            self.end(Game.Status.FINISHED)

    def set_clock(self, clock: Clock) -> None:
        self.snapshot = replace(self.dealt, clock=clock)
        self.touch()

    def end(self, status: Game.Status) -> None:
        self.game.status, self.game.ended_at = status, self.now
        self.touch()

    def save(self, deadline: datetime | None) -> None:
        """Store the change, and announce it once it is committed."""
        game = self.game
        if not self.changed and deadline == game.deadline:
            return
        if deadline and deadline != game.deadline and deadline < self.now + pushes.WAKE_HORIZON:
            wake = partial(pushes.wake_worker, game.pk, deadline)
        else:
            wake = None
        game.deadline = deadline
        if self.snapshot:
            game.snapshot = self.snapshot.to_json()
            game.turn, game.winner = self.snapshot.position.turn, self.snapshot.position.winner
        game.save()
        if self.changed:
            transaction.on_commit(partial(pushes.push_views, self.views()))
        if wake:
            transaction.on_commit(wake)

    def views(self) -> Views:
        """Ask only when the change is complete."""
        if self._views is None:
            self._views = all_views(self.game, self.players, self.snapshot, self.now)
        return self._views

    def view(self, user: User) -> View:
        view = view_for(user, self.views())
        assert view is not None
        return view
