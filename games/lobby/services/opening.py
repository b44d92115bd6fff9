"""Opening a table: with settings that its host may change until the deal, or with one button, as for Play now."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import ValidationError

from games.accounts.models import User
from games.accounts.site_settings import SiteSettings
from games.engine import bots
from games.engine.deciding import lesson
from games.engine.deciding.state import UserRow
from games.engine.formats import explain
from games.engine.formats.game_view import View
from games.engine.formats.table_settings import MAX_TIME_AHEAD, NewTable, TableChanges, TableSettings
from games.engine.refusals import Code, Refused
from games.engine.rules import MIN_PLAYERS
from games.engine.timing import Pace
from games.infra.sql import lock_by_name
from games.lobby import queries
from games.lobby.services import seats
from games.models import Game
from games.tables import chat, store, typed_names
from games.tables.writing.locking import locked
from games.web import rate_limits

MAX_WAITING = 50

A_GOOD_TABLE = 4
BOTS_OFFERED_AFTER = timedelta(seconds=15)
OPENED_BY_PLAY_NOW: dict[Pace, NewTable] = {
    "live": NewTable(seats=A_GOOD_TABLE, start_when_full=True),
    # On a small site a fourth could take a week to come.
    "days": NewTable(pace="days", seats=2, start_when_full=True),
}
LESSON = NewTable(seats=len(lesson.LAYOUT.hands), public=False, rated=False, cut_seconds=0)
THE_TEACHERS: list[bots.Level] = ["easy", "easy"]


def open_table(
    user: User,
    wanted: TableSettings,
    with_bots: Sequence[bots.Level] = (),
    *,
    now: datetime | None = None,
    in_browser: bool = False,
) -> Game:
    rate_limits.check(user, rate_limits.TABLES)
    wanted = wanted.replace(name=typed_names.for_a_new_one(user, wanted.name))
    return create_table(
        user, wanted, with_bots, now=now, in_browser=in_browser, named_by=user.pk if wanted.name else None
    )


@transaction.atomic
def create_table(
    user: User,
    wanted: TableSettings,
    with_bots: Sequence[bots.Level],
    *,
    now: datetime | None = None,
    in_browser: bool,
    **columns: Any,
) -> Game:
    host = seats.account_of(user)
    if settings.RATE_LIMITS and Game.objects.filter(host=user, status=Game.Status.WAITING).count() >= MAX_WAITING:
        raise Refused(Code.TOO_MANY_TABLES)
    opened_at = now or timezone.now()
    _check_settings(host, wanted, opened_at)
    game = _new_game(host=user, created_at=opened_at, **Game.columns_for(wanted), **columns)
    with locked(game.pk, now=now) as table:
        seats.seat_user(table, user, in_browser=in_browser)
        for level in with_bots:
            seats.seat_bot(table, level)
    return table.stored


@transaction.atomic
def deal_table(
    users: Sequence[User],
    wanted: TableSettings,
    *,
    in_browser: Collection[int],
    may_host: Collection[int] = (),
    now: datetime | None,
    **columns: Any,
) -> Game | None:
    """A private game for people who did not ask for it one by one, in that order. None if fewer than two can play.

    Bots sit after them, if its teams would be unequal.
    """
    users = who_may_play(users)
    if len(users) < MIN_PLAYERS:
        return None
    bots_needed = wanted.rules.options().players_needed(len(users)) - len(users)
    host = next((user for user in users if user.pk in may_host), users[0])
    return deal_seats([*users, *[None] * bots_needed], wanted, in_browser=in_browser, now=now, host=host, **columns)


def who_may_play(users: Sequence[User]) -> list[User]:
    """Their accounts stay locked until the transaction ends. That is in one order, so two deals cannot deadlock."""
    accounts = [store.read_user(user_id) for user_id in sorted(user.pk for user in users)]
    able = {account.id for account in accounts if account and account.may_play(timezone.now())}
    return [user for user in users if user.pk in able]


def deal_seats(
    seating: Sequence[User | None],
    wanted: TableSettings,
    *,
    in_browser: Collection[int],
    now: datetime | None,
    **columns: Any,
) -> Game:
    """In the transaction that asked `who_may_play`. None stands for a bot."""
    name = typed_names.if_still_good(wanted.name, columns.get("named_by"))
    wanted = wanted.replace(name=name, seats=len(seating), public=False, start_when_full=True, starts_at=None)
    game = _new_game(created_at=now or timezone.now(), **Game.columns_for(wanted), **columns)
    with locked(game.pk, now=now) as table:
        for user in seating:
            if user:
                seats.seat_user(table, user, in_browser=user.pk in in_browser)
            else:
                seats.seat_bot(table, "normal")
        table.summon()
    return table.stored


def change_settings(user: User, game_id: int, changes: TableChanges) -> View:
    """Only the keys that were given."""
    with locked(game_id) as table:
        host, game = table.host(user).user, table.game
        assert host is not None
        table.check_waiting()
        was = game.settings
        wanted = changed_settings(was, changes).replace()
        if wanted.stored() == was.stored():
            return table.view(user)
        _check_settings(host, wanted, table.now, was)
        typed_names.check(user, wanted.name, was.name, chat.limit_now(game_id, SiteSettings.current()))
        if wanted.seats < len(table.players):
            raise Refused(Code.TOO_FEW_SEATS, count=len(table.players))
        if wanted.public and game.group_id:
            raise Refused(Code.PRIVATE_CHAT, _("A group’s games are always private."))
        if wanted.public and not was.public and game.has_chat:
            raise Refused(Code.PRIVATE_CHAT)
        if wanted.pace != was.pace:
            for player in table.players:
                player.order_cut = wanted.pace == "days" and player.page_heard_at is not None
        if wanted.name != was.name:
            game.named_by = user.pk
        game.settings, game.waiting_since = wanted, table.now
        table.note("changed", user.as_row())
        seats.deal_if_full(table)
    return table.view(user)


def remember_settings(user: User, wanted: TableSettings) -> None:
    """For the next time that they open the form."""
    User.objects.filter(pk=user.pk).update(last_table=wanted.model_dump(exclude={"id", "name", "starts_at"}))


def remembered_settings(user: User) -> TableSettings | None:
    """With the usual slap, since the form offers no other for a new table."""
    last = {name: value for name, value in (user.last_table or {}).items() if name != "slap_mode"}
    return NewTable.model_validate(last) if last else None


def changed_settings(settings: TableSettings, changes: TableChanges) -> TableSettings:
    try:
        return changes.applied_to(settings)
    except ValidationError as invalid:
        raise Refused(Code.MALFORMED, cause=explain(invalid.errors())) from None


def check_set_time(at: datetime, now: datetime) -> None:
    if at <= now:
        raise Refused(Code.MALFORMED, _("The time to start (starts_at) has already passed."))
    if at > now + MAX_TIME_AHEAD:
        raise Refused(Code.MALFORMED, _("The time to start (starts_at) can be at most a year away."))


def _check_settings(host: UserRow, wanted: TableSettings, now: datetime, was: TableSettings | None = None) -> None:
    if wanted.starts_at:
        check_set_time(wanted.starts_at, now)
    was_so_already = was and was.public and was.name == wanted.name  # as when hosting has passed on
    if wanted.name and wanted.public and host.name_only and not was_so_already:
        raise Refused(Code.NAME_ONLY, _("To name a public table, first add a password or an email."))


def _new_game(**row: Any) -> Game:
    game = Game(**row)
    game.chat_limit = chat.first_limit(game)
    game.save()
    return game


def play_now(user: User, pace: Pace, *, in_browser: bool = False) -> Game:
    """A seat at the fullest open table, or at a new one. Someone who already waits at such a table stays there.

    Nobody can play two live games at once, so one that is under way comes first.
    """
    rate_limits.check(user, rate_limits.TABLES)
    if pace == "live" and (under_way := queries.live_game_of(user)):
        return under_way
    with transaction.atomic():
        lock_by_name(f"play now {pace}")  # or two who press together would each open a table
        for game in queries.tables_for_play_now(user, pace):
            try:
                with transaction.atomic():
                    seats.join(user, game.pk, in_browser=in_browser)
                    game.players.filter(user=user).update(by_play_now=True)
            except Refused:
                continue  # it has just filled, or someone there has blocked or removed the user
            return game
        return create_table(user, OPENED_BY_PLAY_NOW[pace], (), in_browser=in_browser, play_now=True)


def start_with_bots(user: User, game_id: int) -> View:
    """For the host, or for anyone who has waited at a table that Play now opened, whose host is only its first."""
    with locked(game_id) as table:
        game = table.game
        table.player(user)
        if not (game.play_now and game.settings.pace == "live" and table.now >= game.created_at + BOTS_OFFERED_AFTER):
            table.host(user)
        if game.started_at is None:
            table.check_waiting()
            seats.fill_with_bots(table, min(game.settings.seats, A_GOOD_TABLE))
        if game.started_at is None:
            table.deal()
    return table.view(user)


@transaction.atomic
def start_lesson(user: User) -> Game:
    """One that is under way is taken up where it was left."""
    rate_limits.check(user, rate_limits.TABLES)
    seats.account_of(user)  # its lock makes two taps one lesson
    if game := Game.objects.filter(host=user, lesson=True, status=Game.Status.PLAYING).first():
        return game
    with locked(create_table(user, LESSON, THE_TEACHERS, in_browser=True, lesson=True).pk) as table:
        table.deal(lesson.LAYOUT)
    User.objects.filter(pk=user.pk).update(took_the_lesson=True)
    return table.stored
