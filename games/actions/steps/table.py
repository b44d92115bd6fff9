import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple, cast

from games import bots, rules
from games.formats.moves import logged
from games.formats.snapshots import Entry, Snapshot, UnreadableSnapshot
from games.formats.views import Note, NoteKind, View
from games.models import Game, Move, Player
from games.reads import places
from games.reads.access import check_may_watch, seat_of
from games.reads.rests import rest_of
from games.reads.snapshots import snapshot_of
from games.reads.views import Views, all_views, view_for
from games.refusals import Refused
from games.rules.moves import NO_SEAT
from games.timing import Clock, Marks, Rest
from games.timing.limits import MOST
from unosite import prepared
from unosite.accounts.models import User

# A view carries this many moves; a page that has missed more asks for the rest.
RECENT_MOVES = 6
RECENT_NOTES = 10


class Due(NamedTuple):
    """Something that will happen by itself, unless the table changes first."""

    at: datetime
    happen: Callable[[], None]


class Table:
    """A locked game in the middle of a change. It has one `now`, and one new version if anything changes."""

    def __init__(self, game: Game, players: list[Player], now: datetime, *, even_if_unreadable: bool = False) -> None:
        self.game, self.players, self.now = game, players, now
        self.loaded = vars(game).copy()  # only what then differs is written back, so replace a list to change it
        try:
            self.snapshot, rebuilt = snapshot_of(game, now)
        except UnreadableSnapshot:
            if not even_if_unreadable:
                raise
            self.snapshot, rebuilt = None, False
        self.status_before, self.snapshot_before = game.status, self.snapshot
        self.changed, self.moves_made = False, 0
        self.only_for: int | None = None  # the one user to push this change to
        self._views: Views | None = None
        if rebuilt:
            self.touch()

    @property
    def dealt(self) -> Snapshot:
        assert self.snapshot is not None
        return self.snapshot

    @property
    def in_play(self) -> bool:
        return self.game.status == Game.Status.PLAYING

    @property
    def over_days(self) -> bool:
        return self.game.pace == Game.Pace.DAYS

    @property
    def on_turn(self) -> Player:
        return self.players[cast(int, self.dealt.position.turn)]

    @property
    def people(self) -> list[Player]:
        """The humans who are still in the game."""
        gone = self.dealt.position.resigned
        return [player for player in self.players if player.user and not player.replaced and player.seat not in gone]

    def player(self, user: User) -> Player:
        check_may_watch(user, self.game, self.players)
        player = seat_of(user, self.players)
        if player is None:
            raise Refused("not_seated")
        # Read under the lock, so a ban holds even for a socket that has not heard of it.
        if player.user and player.user.is_banned:
            raise Refused("banned")
        if player.user and not player.user.is_active:
            raise Refused("unauthorized")
        return player

    def host(self, user: User) -> Player:
        player = self.player(user)
        if player.user_id != self.game.host_id:
            raise Refused("not_host")
        return player

    def check_waiting(self) -> None:
        if self.game.status != Game.Status.WAITING:
            raise Refused("game_over" if self.game.is_over else "already_started")

    def check_running(self) -> None:
        if self.game.is_over:
            raise Refused("game_over")
        if self.snapshot is None:
            raise Refused("not_started")

    def check_in_play(self) -> None:
        self.check_running()
        if not self.in_play:
            raise Refused("paused")

    def touch(self) -> int:
        """Note that the table has changed. Returns the version that the change will have."""
        if not self.changed:
            self.changed = True
            self.game.version += 1
        return self.game.version

    def note(
        self,
        kind: NoteKind,
        who: User | None = None,
        whom: Player | User | None = None,
        seconds: float = 0,
        action: str = "",
    ) -> None:
        """Tell everyone at the table something that is no move."""
        after = self.snapshot.moves if self.snapshot else 0
        name, other = str(who or ""), str(whom or "")
        note = Note(
            kind=kind, name=name, other=other, seconds=seconds, action=action, version=self.touch(), after=after
        )
        users = {"name": who and who.pk, "other": whom.user_id if isinstance(whom, Player) else whom and whom.pk}
        self.game.notes = [*self.game.notes, {**note, "users": users}][-RECENT_NOTES:]
        self.game.involved.add(*filter(None, users.values()))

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
        self.set_clock(self.snapshot.clock)

    def make(self, move: rules.Move, client_id: str | None = None, *, own: bool = False) -> None:
        """Put a move through the rules, and log it."""
        before = self.dealt
        try:
            position, events = rules.apply(before.position, move)
        except rules.Illegal as illegal:
            raise Refused(illegal.code) from None
        events = [self._marked(event) for event in events]
        entry = Entry(number=before.moves + 1, events=events)
        marks = before.marks.after(move, before.position, position, self.touch())
        memories = {
            player.seat: before.memories.get(player.seat, bots.BLANK)
            for player in self.players
            if player.level and bots.LEVELS[player.level].remembers
        }
        self.snapshot = replace(
            before,
            position=position,
            marks=marks,
            log=(*before.log, entry)[-RECENT_MOVES:],
            memories=bots.remembered(memories, before.position, events),
        )
        row = Move(
            game_id=self.game.pk,
            number=entry["number"],
            version=self.game.version,
            seat=None if move.seat == NO_SEAT else move.seat,
            body=logged(move),
            events=events,
            own=own,
            client_id=client_id,
            at=self.now,
        )
        prepared.insert(row)
        self.moves_made += 1
        if position.winner is None:
            self.set_clock(before.clock.after(move, before.position, position, self.game.limits, self.now))
        else:
            self.end(Game.Status.FINISHED)

    def _marked(self, event: rules.Event) -> rules.Event:
        """So that the log does not tell a player that they did what their stand-in did."""
        if "seat" in event and self.players[event["seat"]].away and event["kind"] != "resigned":
            return {**event, "stand_in": True}
        return event

    def set_clock(self, clock: Clock) -> None:
        """Over days, a clock that has just begun learns when those whom it waits for rest."""
        if self.over_days and clock.rest is None:
            if clock.phase == "turn" and (user := self.on_turn.user):
                clock = clock.resting(rest_of(user), self.now)
            elif clock.phase == "reflex":
                rests = [Rest(), *(rest_of(player.user) for player in self.people if player.user and not player.away)]
                clock = replace(
                    clock, rest=Rest(), ends_at=max(clock.resting(rest, self.now).ends_at for rest in rests)
                )
        self.snapshot = replace(self.dealt, clock=clock)
        self.touch()

    def give_time(self) -> None:
        """One more turn's worth, for the player on turn."""
        self.check_running()
        clock, a_turn = self.dealt.clock, timedelta(seconds=self.game.turn_seconds)
        if not self.in_play or clock.phase != "turn":
            raise Refused("no_turn_clock")
        if clock.left(self.now) > timedelta(seconds=MOST.turn_seconds):
            raise Refused("enough_time")
        self.set_clock(replace(clock, ends_at=clock.later_by(a_turn, clock.ends_at)))

    def end(self, status: Game.Status) -> None:
        self.game.status, self.game.ended_at, self.game.set_aside_at = status, self.now, None
        if self.snapshot:
            self.snapshot = replace(self.snapshot, pause=None)
            self.game.to_enter = True
            self.game.walkover = places.is_walkover(self.game, self.snapshot.position)
            for player, place in zip(self.players, places.rank(self.players, self.snapshot.position), strict=True):
                player.ended, player.place = True, place
            Player.objects.bulk_update(self.players, ["ended", "place"])
        else:
            self.game.players.update(ended=True)
            self.game.notices.all().delete()
        self.touch()

    def views(self) -> Views:
        """Ask only when the change is complete."""
        if self._views is None:
            self._views = all_views(self.game, self.players, self.snapshot, self.now)
        return self._views

    def view(self, user: User) -> View:
        return cast(View, view_for(user, self.views()))
