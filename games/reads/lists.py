"""Lists of games. Each carries `my_seat` where the user has one, and costs a fixed number of queries."""

from django.db.models import Count, F, QuerySet

from games.models import Game
from unosite.accounts.models import User

LOBBY_LENGTH = 30


def games_of(user: User) -> QuerySet[Game]:
    """Newest first."""
    mine = Game.objects.filter(players__user=user).annotate(my_seat=F("players__seat"))
    return mine.prefetch_related("players").order_by("-pk")


def current_games(user: User) -> QuerySet[Game]:
    return games_of(user).exclude(status__in=Game.OVER).defer("snapshot")


def ended_games(user: User) -> QuerySet[Game]:
    ended = games_of(user).filter(status__in=Game.OVER, started_at__isnull=False)
    return ended.defer("snapshot").order_by("-ended_at", "-pk")


def open_tables(user: User) -> QuerySet[Game]:
    """A rematch is left out: its seats are meant for the same people."""
    waiting = _public_games(user, Game.Status.WAITING).filter(rematch_of=None)
    return waiting.annotate(taken=Count("players")).filter(taken__lt=F("seats"))[:LOBBY_LENGTH]


def games_to_watch(user: User) -> QuerySet[Game]:
    return _public_games(user, Game.Status.PLAYING)[:LOBBY_LENGTH]


def _public_games(user: User, status: Game.Status) -> QuerySet[Game]:
    others = Game.objects.filter(status=status, public=True).exclude(players__user=user)
    return others.defer("snapshot").prefetch_related("players").order_by("-pk")
