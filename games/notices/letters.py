"""What a notice says. The caller activates the reader's language and time zone."""

from typing import NamedTuple

from django.db.models import Max
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.links import absolute
from games.models import Game, Notice, Player
from games.reads.access import seat_of
from games.reads.logs import log_between
from games.words.events import Narrator
from games.words.options import duration

MAX_MOVES = 8


class Letter(NamedTuple):
    title: str
    table: str
    lines: list[str]
    url: str


def write(notice: Notice) -> Letter:
    game = notice.game
    players = list(game.players.all())
    me = seat_of(notice.user, players)
    table = _("%(table)s, with %(names)s") % {
        "table": game,
        "names": ", ".join(player.name for player in players if player != me),
    }
    if me is None:
        url = reverse("invitation", args=[game.invite])
        return Letter(notice.get_kind_display(), table, _invitation(notice), absolute(url))
    lines = _what_happened(game, players, me) + _what_now(notice, me)
    return Letter(notice.get_kind_display(), table, lines, absolute(game.get_absolute_url()))


def _invitation(notice: Notice) -> list[str]:
    senders = notice.game.invitations.filter(guest=notice.user).values_list("sender__username", flat=True)
    return [_("%(name)s invites you to play UNO") % {"name": name} + "." for name in senders]


def _what_happened(game: Game, players: list[Player], me: Player) -> list[str]:
    """Since they last looked, and as a spectator saw it: mail is no place even for the reader's own cards."""
    last = game.moves.aggregate(last=Max("number"))["last"] or 0
    narrator = Narrator([player.name for player in players], me.seat)
    entries = log_between(game.pk, None, min(me.seen_move, last - 1), last)
    return [line for entry in entries if (line := " ".join(narrator.tell(entry["events"])))][-MAX_MOVES:]


def _what_now(notice: Notice, me: Player) -> list[str]:
    game = notice.game
    if notice.kind == Notice.Kind.FULL:
        return [_("Every seat is taken, and you are the host. The others are waiting for you to start the game.")]
    if notice.kind == Notice.Kind.CANCELLED:
        return [_("This table was closed before any cards were dealt.")]
    if game.status == Game.Status.ABANDONED:
        return [_("The game was abandoned, and has no winner.")]
    if notice.kind == Notice.Kind.TIMEOUT and not game.is_over:
        if me.seat in game.awaited and game.status == Game.Status.PAUSED:
            wait = duration(game.abandon_seconds)
            return [_("Everyone is away. If nobody is back in %(time)s, the game is abandoned.") % {"time": wait}]
        if me.away:
            return [_("A bot is playing for you until you come back.")]
        return [_("After two time-outs in a row, a bot plays for you until you come back.")]
    if me.seat in game.awaited and game.awaited_until:
        # Translators: a date, in Django's format characters.
        until = date_format(timezone.localtime(game.awaited_until), _("l, j F, H:i"))
        return [
            _("You have until %(time)s (%(zone)s).") % {"time": until, "zone": timezone.get_current_timezone_name()}
        ]
    return []
