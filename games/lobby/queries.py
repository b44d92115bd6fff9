"""Lists of games, and who is there to play with. Each costs a fixed number of queries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from typing_extensions import TypedDict

from games.accounts.faces import Face, faces_of
from games.accounts.models import User
from games.engine.refusals import Code, Refused
from games.engine.rules import Options
from games.engine.timing import PACES, Pace
from games.infra.sql import built_once
from games.models import Game, Invitation, LoggedMove, Message, Player
from games.tables.queries import game_to_watch

LOBBY_LENGTH = 30
GAMES_LOOKED_BACK_ON = 50
JUST_OPENED = timedelta(minutes=2)
END_SHOWN_FOR = timedelta(days=14)

Seated = Sequence[tuple[Player, Face]]


class Company(NamedTuple):
    here: int  # other people who are on the site now
    strangers: int  # those of them who are in none of the user's groups, and in no live game


class Wins(TypedDict):
    name: str
    wins: int


def seated(game: Game) -> Seated:
    players = game.players.all()
    return list(zip(players, faces_of(map(Player.as_row, players)), strict=True))


class MySeat(NamedTuple):
    game_id: int
    seat: int
    bot_plays: bool
    unread: int | None  # messages of others


def current_seats(user: User) -> list[MySeat]:
    """By the time that their games have left."""
    return [MySeat(*row) for row in _current_seats(user.pk)]


@built_once
def _current_seats(user_id: int) -> QuerySet[Any, Any]:
    by_urgency = (F("game__awaited_until").asc(nulls_last=True), "-game_id")
    return _with_news(user_id, Player.objects.filter(user=user_id, ended=False).order_by(*by_urgency))


def ended_unseen(user: User) -> list[MySeat]:
    """In games over days that ended while the user was gone, until they have looked. Of a series, only the latest."""
    return [MySeat(*row) for row in _ended_unseen(user.pk, timezone.now() - END_SHOWN_FOR)]


@built_once
def _ended_unseen(user_id: int, since: datetime) -> QuerySet[Any, Any]:
    seats = Player.objects.filter(user=user_id, missed_the_end=True, game__ended_at__gt=since)
    next_has_ended = Exists(Player.objects.filter(game=OuterRef("game__next_game_id"), user=user_id, ended=True))
    return _with_news(user_id, seats.exclude(next_has_ended).order_by("-game_id"))[:LOBBY_LENGTH]


def _with_news(user_id: int, seats: QuerySet[Player]) -> QuerySet[Any, Any]:
    unread = (
        Message.objects.filter(game=OuterRef("game"), number__gt=OuterRef("seen_chat"), hidden=False)
        .exclude(author=user_id)
        .exclude(author__in=User.objects.filter(blocked_by=user_id))
        .order_by()
        .values("game")
        .annotate(count=Count("pk"))
    )
    return seats.filter(game__lesson=False).values_list("game", "seat", "away", Subquery(unread.values("count")))


def is_a_newcomer(user: User) -> bool:
    """Until they have finished a game, or taken the lesson and left it."""
    if _a_finished_game(user.pk):
        return False
    return not user.took_the_lesson or user.seats.filter(game__lesson=True, ended=False).exists()


@built_once
def _a_finished_game(user_id: int) -> QuerySet[Any, Any]:
    return Player.objects.filter(user=user_id, game__status=Game.Status.FINISHED).order_by().values_list("game")[:1]


def invitations_to(user: User, game_id: int) -> QuerySet[Invitation]:
    game = game_to_watch(user, game_id)
    if game.seat_of(user) is None:
        raise Refused(Code.NOT_SEATED)
    return game.invitations.filter(game__status=Game.Status.WAITING).select_related("guest", "sender")


def open_tables(user: User, start: int = 0, stop: int = LOBBY_LENGTH) -> list[int]:
    """Other people's public tables that have a free seat, newest first, by their ids."""
    return [game_id for (game_id,) in _public_games(user.pk, status=Game.Status.WAITING, start=start, stop=stop)]


def games_to_watch(user: User, start: int = 0, stop: int = LOBBY_LENGTH) -> list[int]:
    return [game_id for (game_id,) in _public_games(user.pk, status=Game.Status.PLAYING, start=start, stop=stop)]


@built_once
def _public_games(user_id: int, *, status: Game.Status, start: int, stop: int) -> QuerySet[Any, Any]:
    mine = Exists(Player.objects.filter(game=OuterRef("pk"), user=user_id))
    games = Game.objects.filter(~mine, status=status, public=True)
    if status == Game.Status.WAITING:  # a rematch's seats are meant for the same people
        games = games.filter(rematch_of=None).alias(taken=Count("players")).filter(taken__lt=F("seats"))
    return games.order_by("-pk").values_list("pk")[start:stop]


def live_game_of(user: User) -> Game | None:
    """The newest that they still have a hand in, or whose series is about to go on."""
    seats = _in_a_live_game().filter(user=user).values("game")
    return Game.objects.filter(pk__in=seats).defer("snapshot").order_by("pk").last()


def _in_a_live_game() -> QuerySet[Player]:
    resigned = LoggedMove.objects.filter(game=OuterRef("game"), seat=OuterRef("seat"), body__do="resign")
    goes_on = Q(ended=False, game__status__in=Game.RUNNING) | Q(game__next_game_at__isnull=False, away=False)
    return Player.objects.filter(goes_on, ~Exists(resigned), replaced=False, game__pace="live", game__lesson=False)


def tables_for_play_now(user: User, pace: Pace) -> list[Game]:
    """The one that the user waits at, then the fullest. Live, its people must be on the site and in no other game."""
    now, seats = timezone.now(), Player.objects.filter(game=OuterRef("pk"))
    waiting = Game.objects.filter(status=Game.Status.WAITING, public=True, pace=pace, starts_at=None, rematch_of=None)
    tables = waiting.annotate(taken=Count("players"), is_mine=Exists(seats.filter(user=user)))
    welcome = Q(_as_expected(pace), ~Exists(seats.filter(user__blocked_by=user)), taken__lt=F("seats"), is_mine=False)
    if pace == "live":
        welcome &= Q(created_at__gt=now - JUST_OPENED) | Q(Exists(seats.filter(user__present_until__gt=now)))
        busy = _in_a_live_game().filter(user=OuterRef("user"), away=False)
        welcome &= ~Q(Exists(seats.filter(Exists(busy))))
    fullest = (F("taken") * 100 / F("seats")).desc()
    mine = Q(is_mine=True) & (Q(play_now=True) | Q(Exists(seats.filter(user=user, by_play_now=True))))
    return list(tables.filter(welcome | mine).order_by("-is_mine", fullest, "-taken", "pk")[:LOBBY_LENGTH])


def _as_expected(pace: Pace) -> Q:
    """One rated game by the usual rules, with clocks from half to twice the usual."""
    clocks = {name: getattr(PACES[pace], name) for name in ("turn_seconds", "slap_seconds", "cut_seconds")}
    ranges = {f"{name}__range": (usual / 2, usual * 2) for name, usual in clocks.items()}
    usual = Q(**ranges, series__isnull=True, rated=True, slap_mode="ahead" if pace == "days" else "window")
    for name, value in asdict(Options()).items():
        usual &= Q(**{f"rules__{name}": value}) | ~Q(rules__has_key=name)  # a table may be older than an option
    return usual


def company(user: User) -> Company:
    """By the heartbeats of visible pages, so a seat in a game over days counts for nothing."""
    others = _others_here(user.pk, timezone.now())
    return Company(here=len(others), strangers=sum(is_a_stranger for (is_a_stranger,) in others))


@built_once
def _others_here(user_id: int, now: datetime) -> QuerySet[Any, Any]:
    present = User.objects.filter(present_until__gt=now, is_active=True).exclude(pk=user_id)
    welcome = present.exclude(blocked=user_id).exclude(blocked_by=user_id).exclude(banned_until__gt=now)
    is_busy = Exists(_in_a_live_game().filter(user=OuterRef("pk"), away=False))
    is_known = Exists(User.objects.filter(pk=user_id, memberships__group__members__user=OuterRef("pk")))
    return welcome.annotate(is_a_stranger=Q(~is_busy, ~is_known)).values_list("is_a_stranger")


def people_playing() -> int:
    """For the API, which has always counted seats."""
    seats = Player.objects.filter(ended=False, user__isnull=False, away=False)
    return seats.filter(game__status=Game.Status.PLAYING, game__lesson=False).values("user").distinct().count()


def played_with(user: User) -> QuerySet[User]:
    """Those in the user's last games whom they could invite, the latest first."""
    games = user.seats.filter(game__started_at__isnull=False).order_by("-pk").values("game")[:GAMES_LOOKED_BACK_ON]
    others = User.objects.filter(seats__game__in=games, is_active=True).exclude(pk=user.pk)
    welcome = others.exclude(blocked=user).exclude(blocked_by=user).exclude(banned_until__gt=timezone.now())
    return welcome.annotate(last_game=Max("seats__game")).order_by("-last_game", "name_key")


def run_up_to(game: Game) -> QuerySet[Game]:
    """That game, and those of which it is a rematch."""
    first = game.first_game_id or game.pk
    return Game.objects.filter(Q(pk=first) | Q(first_game_id=first), pk__lte=game.pk)


def tally(game: Game) -> list[Wins]:
    """Over a game and its rematches, for those who sat in the last of them up to this one. The most wins first."""
    finished = run_up_to(game).filter(status=Game.Status.FINISHED).only("winner", "annulled", "rules")
    run = list(finished.order_by("pk").prefetch_related("players"))
    wins = Counter(
        seat.key for each in run for seat in each.players.all() if each.was_won_by(seat) and not each.annulled
    )
    rows = [Wins(name=seat.name, wins=wins[seat.key]) for last in run[-1:] for seat in last.players.all()]
    return sorted(rows, key=lambda row: -row["wins"])


def has_left(user: User, game_id: int) -> bool:
    """Whether they once sat at the table or were invited to it, and no longer have a seat."""
    return Game.objects.filter(pk=game_id, involved=user).exclude(players__user=user).exists()


def was_removed(user: User, game_id: int) -> bool:
    return Game.objects.filter(pk=game_id, removed=user).exists()
