"""What a kind of notification is, and what a channel's transport is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, ClassVar, NamedTuple, NotRequired, TypedDict

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine.deciding.state import NotificationPosted, NotificationsWithdrawn
from games.engine.deciding.table import Table
from games.models import Game, Notification, Player
from games.web.links import absolute
from games.web.log_text import Narrator, log_between
from games.web.words import company_in_words, day_and_time, listed

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

NAMES = "{names}"  # in a line of `Words`, for the names that its `people` have when it is sent
MAX_MOVES_TOLD = 8


class Words(TypedDict):
    """A notification that is about no game is stored with them."""

    about: str
    lines: list[str]
    path: str
    people: NotRequired[list[int]]  # users' ids
    is_live: NotRequired[bool]  # it tells of a live game


class Letter(NamedTuple):
    title: str
    about: str
    lines: list[str]
    url: str


class Family(NamedTuple):
    """Kinds that a player switches on and off together."""

    name: str  # it is stored among their switches, as a kind's is
    label: "StrOrPromise"
    card: str = "wild"  # its picture


class Kind:
    """A subclass says when that kind is due, when it no longer is, and its words. An instance wraps one stored row."""

    name: ClassVar[str]  # it is stored, in the outbox and in players' switches
    label: ClassVar["StrOrPromise"]
    family: ClassVar[Family | None] = None  # with none, it has a row of its own in Settings
    title_of_several: ClassVar["StrOrPromise | None"] = None  # with one, a channel may join them in one message
    is_delayed = False  # by its channel's `delay`, since it is often withdrawn at once
    is_urgent = False
    starts_a_game = False  # a live one will be over by the morning, so quiet hours do not hold this
    is_for_moderators = False

    def __init__(self, notification: Notification) -> None:
        self.row, self.user = notification, notification.user

    @classmethod
    def is_wanted(cls, user: User, transport: "Transport") -> bool:
        """A family that is off takes with it a kind which is added later."""
        return transport.is_on(user, cls.name) and (cls.family is None or transport.is_on(user, cls.family.name))

    @classmethod
    def follow(cls, table: Table) -> None:
        """Called at each new version of a game, to post what that gives cause for and withdraw what it makes untrue."""

    @classmethod
    def post(cls, table: Table, user_ids: Iterable[int], due_at: datetime | None = None) -> None:
        table.effects.notifications += (NotificationPosted(cls.name, each, due_at or table.now) for each in user_ids)

    @classmethod
    def withdraw(cls, table: Table, user_ids: list[int] | None = None) -> None:
        table.effects.notifications.append(NotificationsWithdrawn(cls.name, user_ids))

    def is_outdated(self, game: Game) -> bool:
        """Asked just before it is sent, for what no change of its game would show."""
        return False

    def true_until(self, game: Game) -> datetime | None:
        """A phone that is switched on later is not told."""
        return game.awaited_until if self.is_urgent else None

    def lines(self, game: Game, me: Player) -> list[str]:
        """What follows the moves that the reader has missed."""
        if game.status == Game.Status.ABANDONED:
            return [_("The game was abandoned, and has no winner.")]
        if me.seat in game.awaited and game.awaited_until:
            return [_("You have until %(time)s.") % {"time": day_and_time(game.awaited_until)}]
        return []

    def good_time(self, now: datetime) -> datetime:
        """Not while its reader is on the site, or asleep."""
        game, gone_at = self.row.game, max(now, self.user.present_until or now)
        is_live = game.pace == Game.Pace.LIVE if game else self.row.letter.get("is_live", False)
        if is_live and self.starts_a_game:
            return gone_at
        return self.user.as_row().rest(with_vacation=False).awake_from(gone_at)

    def is_no_news(self) -> bool:
        if self.row.game:
            return self.is_outdated(self.row.game)
        return self.row.true_until is not None and self.row.true_until <= timezone.now()

    def letter(self) -> Letter:
        """The caller activates the reader's language and time zone."""
        game = self.row.game
        if game is None:
            words: Words = self.row.letter
            names = listed(list(User.names_of(words.get("people", [])).values()))
            lines = [line.replace(NAMES, names) for line in words["lines"]]
            return Letter(str(self.label), words["about"], lines, absolute(words["path"]))
        players = list(game.players.all())
        me = next((player for player in players if player.user_id == self.user.pk), None)
        others = ", ".join(player.name for player in players if player != me)
        about = _("%(table)s, with %(names)s") % {"table": game.name_for(self.user), "names": others}
        if me and game.options.teams and game.started_at:
            about = f"{game.name_for(self.user)}, {company_in_words(me, players, game.options)}"
        lines = _missed_moves(game, players, me) + self.lines(game, me) if me else []
        return Letter(str(self.label), about, lines, absolute(game.get_absolute_url()))


def _missed_moves(game: Game, players: list[Player], me: Player) -> list[str]:
    """As a spectator saw them, since mail is no place even for the reader's own cards."""
    last = game.moves.aggregate(last=Max("number"))["last"] or 0
    narrator = Narrator([player.name for player in players], me.seat)
    entries = log_between(game.pk, None, min(me.seen_move, last - 1), last)
    return [line for entry in entries if (line := " ".join(narrator.tell(entry["events"])))][-MAX_MOVES_TOLD:]


class Transport(ABC):
    """How one channel reaches a player. `NOTIFICATION_TRANSPORTS` in the settings lists them."""

    channel: ClassVar[str]  # it is stored, in the outbox and in players' switches
    label: ClassVar["StrOrPromise"]
    delay: ClassVar[timedelta]
    joins_several = False

    @abstractmethod
    def send(self, user: User, notifications: list[Kind]) -> None:
        """They are of one kind. Raises OSError if it is worth trying again, or `NotBefore` if it knows when."""

    def exists(self) -> bool:
        """Whether this site can send by it."""
        return True

    def reaches(self, user_ids: Collection[int]) -> Collection[int]:
        """Those for whom a row is worth writing. Ruling anyone out costs a query."""
        return user_ids

    def switch(self, kind: str) -> str:
        return f"{self.channel}.{kind}"

    def is_on(self, user: User, kind: str) -> bool:
        return self.channel not in user.channels_off and self.switch(kind) not in user.notifications_off


class NotBefore(OSError):
    """A service has said when to try again."""

    def __init__(self, time: datetime) -> None:
        super().__init__(f"the service asks to wait until {time:%H:%M:%S} UTC")
        self.time = time


class TooSoon(NotBefore):
    """One chat's own limit has been reached, which is no failure."""
