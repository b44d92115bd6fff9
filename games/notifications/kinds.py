"""What a notification says. The caller activates the reader's language and time zone."""

from datetime import datetime
from typing import NamedTuple, NotRequired, TypedDict

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine.deciding.commands import seat_of
from games.models import Game, Notification, Player
from games.web.links import absolute
from games.web.log_text import Narrator, log_between
from games.web.words import day_and_time, duration, series_in_words

NAMES = "{names}"  # in a line, for the names that its `people` have when it is sent

MAX_MOVES = 8


class Words(TypedDict):
    about: str
    lines: list[str]
    path: str
    people: NotRequired[list[int]]  # users' ids
    is_live: NotRequired[bool]  # it tells of a live game, so quiet hours do not hold it


class Letter(NamedTuple):
    title: str
    table: str
    lines: list[str]
    url: str


def write(notification: Notification) -> Letter:
    game = notification.game
    if game is None:
        letter = notification.letter
        names = ", ".join(User.names_of(letter.get("people", [])).values())
        lines = [line.replace(NAMES, names) for line in letter["lines"]]
        return Letter(notification.get_kind_display(), letter["about"], lines, absolute(letter["path"]))
    players = list(game.players.all())
    me = seat_of(notification.user, players)
    table = _("%(table)s, with %(names)s") % {
        "table": game.name_for(notification.user),
        "names": ", ".join(player.name for player in players if player != me),
    }
    if me is None:
        url = reverse("invitation", args=[game.invite])
        return Letter(notification.get_kind_display(), table, _invitation(notification, game), absolute(url))
    lines = _what_happened(game, players, me) + _what_now(notification, game, me)
    if game.series and notification.kind == Notification.Kind.OVER:
        lines.append(series_in_words(game))
    return Letter(notification.get_kind_display(), table, lines, absolute(game.get_absolute_url()))


def _invitation(notification: Notification, game: Game) -> list[str]:
    senders = game.invitations.filter(guest=notification.user).values_list("sender__username", flat=True)
    asks = _("%(name)s asks for a rematch") if game.first_game_id else _("%(name)s invites you to play UNO")
    return [asks % {"name": name} + "." for name in senders] + ([starts(game.starts_at)] if game.starts_at else [])


def starts(at: datetime | None) -> str:
    if at is None:
        return _("It no longer has a set time.")
    return _("The cards are dealt on %(time)s.") % {"time": day_and_time(at)}


def _what_happened(game: Game, players: list[Player], me: Player) -> list[str]:
    """Since they last looked, and as a spectator saw it: mail is no place even for the reader's own cards."""
    last = game.moves.aggregate(last=Max("number"))["last"] or 0
    narrator = Narrator([player.name for player in players], me.seat)
    entries = log_between(game.pk, None, min(me.seen_move, last - 1), last)
    return [line for entry in entries if (line := " ".join(narrator.tell(entry["events"])))][-MAX_MOVES:]


def _what_now(notification: Notification, game: Game, me: Player) -> list[str]:
    if notification.kind in (Notification.Kind.REMINDER, Notification.Kind.MOVED):
        return [starts(game.starts_at)]
    if notification.kind == Notification.Kind.FULL:
        return [_("Every seat is taken, and you are the host. The others are waiting for you to start the game.")]
    if notification.kind == Notification.Kind.CANCELLED:
        return [_("This table was closed before any cards were dealt.")]
    if game.status == Game.Status.ABANDONED:
        return [_("The game was abandoned, and has no winner.")]
    if notification.kind == Notification.Kind.TIMEOUT and not game.is_over:
        if me.seat in game.awaited and game.status == Game.Status.PAUSED:
            wait = duration(game.abandon_seconds)
            return [_("Everyone is away. If nobody is back in %(time)s, the game is abandoned.") % {"time": wait}]
        if me.away:
            return [_("A bot is playing for you until you come back.")]
        return [_("After two time-outs in a row, a bot plays for you until you come back.")]
    if me.seat in game.awaited and game.awaited_until:
        return [_("You have until %(time)s.") % {"time": day_and_time(game.awaited_until)}]
    return []
