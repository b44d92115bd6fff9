from dataclasses import replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Literal, cast

from games.engine import bots, rules
from games.engine.deciding import ahead, plans, series, teams
from games.engine.deciding.state import (
    Effects,
    MessageSent,
    MoveMade,
    NotificationsWithdrawn,
    PlayerRow,
    State,
    UserRow,
    changed_fields,
    copy_of,
)
from games.engine.formats.game_view import ChatLine, Note, NoteKind
from games.engine.formats.records import Layout
from games.engine.formats.requests import Phrase
from games.engine.formats.snapshots import Entry, Marks, Snapshot
from games.engine.refusals import Code, Refused, uneven_teams
from games.engine.rivals import RIVALS
from games.engine.rules import Objection
from games.engine.rules.position import CHOICES
from games.engine.timing import MAX_LIMITS, Clock, Rest, Wait

# A view carries this many of each; a page that has missed more asks for the rest.
RECENT_MOVES = 6
RECENT_NOTES = 10
RECENT_MESSAGES = 30

# What the others can see of a seat. A change to anything else, such as its orders, is secret and makes no version.
_in_view = attrgetter("seat", "name", "user_id", "away", "replaced", "place")


class Table:
    """A working copy of a state, at one `now`. Steps change it freely, and `changes.finish` works out what differs."""

    def __init__(self, state: State, now: datetime) -> None:
        self.before, self.now = state, now
        self.game, self.players = copy_of(state.game), [copy_of(player) for player in state.players]
        self.game.notes = list(self.game.notes)
        self.snapshot, self.chat = state.snapshot, state.chat
        self.effects = Effects()
        self.only_for: int | None = None  # the one user to push this change to
        self.closed_by: int | None = None  # the user who cancelled the table, and needs no telling

    def seat_of(self, user_id: int | None) -> PlayerRow | None:
        return next((player for player in self.players if player.user and player.user.id == user_id), None)

    def personality_of(self, player: PlayerRow) -> bots.Personality:
        """Of a bot, or of whoever stands in for a person."""
        if player.personality is None:
            return bots.LEVELS[bots.STAND_IN]
        return RIVALS[self.game.rival].personality if self.game.rival else player.personality

    @property
    def dealt(self) -> Snapshot:
        assert self.snapshot is not None
        return self.snapshot

    @property
    def in_play(self) -> bool:
        return self.game.status == "playing"

    @property
    def over_days(self) -> bool:
        return self.game.settings.pace == "days"

    @property
    def is_full(self) -> bool:
        return len(self.players) >= self.game.settings.seats

    @property
    def can_deal(self) -> bool:
        return self.game.options.can_deal(len(self.players))

    @property
    def user_ids(self) -> list[int]:
        return [player.user.id for player in self.players if player.user]

    @property
    def on_turn(self) -> PlayerRow:
        return self.players[cast(int, self.dealt.position.turn)]

    @property
    def people(self) -> list[PlayerRow]:
        """The humans who are still in the game."""
        gone = self.dealt.position.resigned
        return [player for player in self.players if player.user_id and not player.replaced and player.seat not in gone]

    @property
    def changed(self) -> bool:
        """Whether watchers would find anything new."""
        before = self.before
        return (
            self.snapshot != before.snapshot
            or bool(changed_fields(before.game, self.game))
            or list(map(_in_view, self.players)) != list(map(_in_view, before.players))
        )

    def touch(self) -> int:
        """Gives the change its version, and returns it. Only a change to rows outside the state needs to ask."""
        self.game.version = self.before.game.version + 1
        return self.game.version

    def check_waiting(self) -> None:
        if self.game.status != "waiting":
            raise Refused(Objection.GAME_OVER if self.game.is_over else Code.ALREADY_STARTED)

    def check_can_deal(self) -> None:
        options, seated = self.game.options, len(self.players)
        if not self.can_deal:
            raise uneven_teams(options, seated) if options.teams else Refused(Code.TOO_FEW_PLAYERS)

    def check_running(self) -> None:
        if self.game.is_over:
            raise Refused(Objection.GAME_OVER)
        if self.snapshot is None:
            raise Refused(Code.NOT_STARTED)

    def check_in_play(self) -> None:
        self.check_running()
        if not self.in_play:
            raise Refused(Code.PAUSED)

    def note(
        self,
        kind: NoteKind,
        who: UserRow | None = None,
        whom: PlayerRow | UserRow | None = None,
        seconds: float = 0,
        action: str = "",
    ) -> None:
        """Tell everyone at the table something that is no move."""
        name, by = (who.username, who.id) if who else ("", None)
        other, to = _name_and_id(whom) if whom else ("", None)
        after = self.snapshot.moves if self.snapshot else 0
        note = Note(
            kind=kind, name=name, other=other, seconds=seconds, action=action, version=self.touch(), after=after
        )
        users = {"name": by, "other": to}
        self.game.notes = [*self.game.notes, {**note, "users": users}][-RECENT_NOTES:]
        self.effects.notes.append({**note, **{key: "" for key in users if users[key]}, "users": users})
        self.effects.involved.update(filter(None, (by, to)))

    def write(
        self, player: PlayerRow, text: str, client_id: str | None, *, talk: bool, phrase: Phrase | None = None
    ) -> None:
        """Add a message to the chat."""
        assert player.user is not None
        self.game.has_chat = True
        self.effects.messages.append(MessageSent(player.user.id, text, talk, client_id, phrase or ""))
        at, name = self.now.isoformat(), player.user.username
        line = ChatLine(number=self.touch(), seat=player.seat, name=name, text=text, phrase=phrase, at=at, talk=talk)
        if self.chat:
            lines = [*self.chat["items"], line]
            shown = lines[-RECENT_MESSAGES:]
            self.chat = {"items": shown, "older_chat": shown[0]["number"] if len(lines) > len(shown) else None}

    def summon(self) -> None:
        """For a deal that its players were not waiting at the table for."""
        self.effects.summoned = self.user_ids

    def begin(self, seed: str, dealer: int, layout: Layout | None = None) -> None:
        """Deal from the seed, or start from cards that are laid out, which the game's record then holds."""
        game = self.game
        game.seed, game.dealer, game.position = seed, dealer, layout.model_dump() if layout else None
        game.status, game.started_at = "playing", self.now
        game.with_name_only = any(player.user.name_only for player in self.players if player.user)
        if layout:
            position = layout.position(game.options, seed, game.rules_version)
        else:
            position = rules.deal(len(self.players), game.options, seed, dealer, game.rules_version)
        self.snapshot = Snapshot(position, Clock.afresh(position, game.limits, self.now), Marks(moved=self.touch()))
        self.set_clock(self.snapshot.clock)
        ahead.give_back(self.players)  # their page is about to turn into the table
        if game.limits.slap_mode != "ahead":  # it may have been, before the settings were changed
            for player in self.players:
                player.slap_ms = None

    def make(self, move: rules.Move, client_id: str | None = None, *, own: bool = False, planned: bool = False) -> None:
        """Put a move through the rules, and log it."""
        before = self.dealt
        try:
            position, events = rules.apply(before.position, move)
        except rules.Illegal as illegal:
            raise Refused(illegal.code) from None
        events = [self._marked(event) for event in events]
        if planned:
            events[0] = cast(rules.GameEvent, {**events[0], "planned": True})
        if self.over_days:
            plans.follow(self.players, move, before.position, position)
            if self.game.limits.slap_mode == "ahead":
                ahead.follow(self.players, before.position, position)
        entry = Entry(number=before.moves + 1, events=events)
        memories = {
            player.seat: before.memories.get(player.seat, bots.BLANK)
            for player in self.players
            if player.personality and self.personality_of(player).remembers
        }
        if position.options.teams:
            memories[bots.ONLOOKER] = before.memory_of(bots.ONLOOKER)
        marks = before.marks.after(move, before.position, position, self.touch())
        if move.do in CHOICES:
            marks = marks.after_a_choice(move.seat, self.game.version, own=own, planned=planned)
        self.snapshot = replace(
            before,
            position=position,
            marks=marks,
            log=(*before.log, entry)[-RECENT_MOVES:],
            memories=bots.remembered(memories, before.position, events),
        )
        self.effects.moves.append(MoveMade(entry["number"], move, events, own, client_id))
        if position.winner is None:
            self.set_clock(before.clock.after(move, before.position, position, self.game.limits, self.now))
        else:
            self.end("finished")

    def _marked(self, event: rules.GameEvent) -> rules.GameEvent:
        """So that the log does not tell a player that they did what their stand-in did."""
        if "seat" in event and self.players[event["seat"]].away and event["kind"] != "resigned":
            return cast(rules.GameEvent, {**event, "stand_in": True})
        return event

    def set_clock(self, clock: Clock) -> None:
        """Over days, a new clock copies its players' quiet hours, so that changing them later cannot extend it."""
        if self.over_days and clock.rest is None:
            if clock.phase == "turn" and (user := self.on_turn.user):
                clock = clock.resting(user.rest(), self.now)
            elif clock.phase == "reflex":
                clock = replace(clock, rest=Rest()).waiting_for(self.waits(clock, self.now))
        self.snapshot = replace(self.dealt, clock=clock)

    def waits(self, clock: Clock, since: datetime) -> dict[int, Wait]:
        """A turn's worth for each person who has yet to try a reflex slap, or what the clock has left of one."""
        left = min(clock.left(since), timedelta(seconds=self.game.limits.turn_seconds))
        awaited = (
            player for player in self.people if not player.away and player.seat not in self.dealt.position.slapped
        )
        rests = {player.seat: player.user.rest() for player in awaited if player.user}
        return {seat: Wait(rest, rest.add(since, left)) for seat, rest in rests.items()}

    def give_time(self) -> None:
        """One more turn's worth, for the player on turn."""
        self.check_running()
        clock, a_turn = self.dealt.clock, timedelta(seconds=self.game.limits.turn_seconds)
        if not self.in_play or clock.phase != "turn":
            raise Refused(Code.NO_TURN_CLOCK)
        if clock.left(self.now) > timedelta(seconds=MAX_LIMITS.turn_seconds):
            raise Refused(Code.ENOUGH_TIME)
        self.set_clock(replace(clock, ends_at=clock.later_by(a_turn, clock.ends_at)))

    def end(self, status: Literal["finished", "abandoned"]) -> None:
        self.game.status, self.game.ended_at, self.game.set_aside_at = status, self.now, None
        for player in self.players:
            player.ended, player.plan = True, None
        if self.snapshot is None:
            self.effects.notifications.append(NotificationsWithdrawn())
            return
        self.snapshot, self.game.to_enter = replace(self.snapshot, pause=None), not self.game.lesson
        for player, place in zip(self.players, teams.places(self.players, self.snapshot.position), strict=True):
            player.place = place
            player.missed_the_end = self.over_days and player in self.people
        if self.game.settings.series and status == "finished":
            series.enter(self.game, self.players, self.snapshot.position, self.now)


def _name_and_id(who: PlayerRow | UserRow) -> tuple[str, int | None]:
    """Of a user, or of a seat, which may be a bot's."""
    return (who.name, who.user_id) if isinstance(who, PlayerRow) else (who.username, who.id)
