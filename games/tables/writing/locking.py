"""Writing under a game's lock, for rare actions, which may use the database while they decide."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import cast

from django.db import Error, transaction
from django.utils import timezone

from games.accounts.models import User
from games.engine.deciding import absence, commands, pauses, series
from games.engine.deciding.state import GameRow, PlayerRow, State, UserRow
from games.engine.deciding.table import Table
from games.engine.deciding.timers import Deal, Timer, overdue_timer
from games.engine.formats.game_view import View
from games.engine.formats.records import Layout
from games.engine.formats.snapshots import Snapshot, UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.infra import faults
from games.infra.layers import push_news
from games.models import Game
from games.tables import outages, store, typed_names
from games.tables.game_view import AllViews, all_views, view_for
from games.tables.queries import check_may_watch, is_walkover, read_play_now_tables, snapshot_of
from games.tables.writing import commit, finish

logger = logging.getLogger(__name__)

# What a series carries from one game to the next.
_OF_A_SEAT = (
    *("person", "name", "bot", "score", "page_heard_at", "order_cut", "order_forced", "order_uno"),
    *("slap_ms", "slap_uses", "try_offered", "head_start_ms"),
)


class _Broken(Exception):
    pass


class LockedTable(Table):
    """A table whose row is locked. What a block does to its `game`, `players` and `snapshot` is stored for it."""

    _committed: AllViews | None = None

    def __init__(self, stored: Game, players: list[PlayerRow], snapshot: Snapshot | None, now: datetime) -> None:
        super().__init__(State(stored.as_row(), players, snapshot), now)
        self.stored = stored  # as it was when the lock was taken, and for its relations

    def player(self, user: User) -> PlayerRow:
        if self.seat_of(user.pk) is None:
            check_may_watch(user, self.stored, is_seated=False)
            raise Refused(Code.NOT_SEATED)
        return commands.seated(self, user.pk)

    def host(self, user: User) -> PlayerRow:
        player = self.player(user)
        if player.user_id != self.game.host_id:
            raise Refused(Code.NOT_HOST)
        return player

    def deal(self, layout: Layout | None = None) -> None:
        self.check_can_deal()
        if (group := self.stored.group) and self.game.options.slap:
            head_starts = dict(group.members.filter(user__in=self.user_ids).values_list("user", "head_start_ms"))
            for player in self.players:
                player.head_start_ms = head_starts.get(player.user_id or 0, 0)
        self.begin(secrets.token_hex(32), secrets.randbelow(len(self.players)), layout)
        if not self.over_days:
            self._stop_waiting_for_strangers()

    def _stop_waiting_for_strangers(self) -> None:
        """Its people give up the live seats that Play now found them, or a stranger would be dealt in with nobody."""
        people = self.user_ids
        if not (theirs := set(read_play_now_tables(people)) - {self.game.id}):
            return
        waiting = Game.objects.filter(pk__in=theirs, status=Game.Status.WAITING, pace=Game.Pace.LIVE)
        # Waiting for a second game's lock could deadlock. Play now itself passes over a table that is skipped here.
        free = waiting.select_for_update(skip_locked=True)
        for game_id in list(free.values_list("pk", flat=True)):
            with locked(game_id, even_if_broken=True, now=self.now) as table:
                for player in [player for player in table.players if player.user_id in people]:
                    if table.game.status == "waiting" and (player.by_play_now or table.game.play_now):
                        absence.give_up(table, player)

    def view(self, user: User) -> View:
        views = self._committed or all_views(State(self.game, self.players, self.snapshot), self.now)
        return cast(View, view_for(user, views))

    def _fire(self, timer: Timer | Deal) -> None:
        if isinstance(timer, Timer):
            timer.fire(self)
        elif self.game.is_over:
            _deal_next_game(self)
        else:
            self.deal()
            self.summon()

    def _commit(self) -> None:
        was = self.before.game
        if self.snapshot and self.game.is_over and not was.is_over:
            self.game.walkover = is_walkover(self.stored, self.snapshot.position)
        was_full = len(self.before.players) >= was.settings.seats
        if was.status == "waiting" and self.game.notes and (self.game.status, self.is_full) != (was.status, was_full):
            guests = list(self.stored.invitations.values_list("guest", flat=True))
            transaction.on_commit(partial(push_news, guests))  # their lobby says whether there is a seat
        change = finish(self)
        if change.is_empty:
            # The block may have written rows of its own, or called other actions, so only the revision is renewed.
            Game.objects.filter(pk=self.game.id).update()
        elif self.game.set_aside_at:
            store.write([store.Write(change)])
        else:
            self._committed = commit([store.Write(change)]).get(self.game.id)


@contextmanager
def locked(
    game_id: int, *, only_to_catch_up: bool = False, even_if_broken: bool = False, now: datetime | None = None
) -> Iterator[LockedTable]:
    """Holds the game's lock for the block, and commits what the block did to the table.

    Whatever is overdue happens first, each in a transaction of its own, so it stands even when the caller's
    change is then refused and rolled back. A caller that is here `only_to_catch_up` shares the last of those
    transactions. On SQLite the transaction, being IMMEDIATE, is the lock.

    A game that cannot be read or caught up is set aside and refused. A caller that takes it `even_if_broken` finds
    `game.set_aside_at` set, and may end the game or change its seats, but not its snapshot.
    """
    try:
        yield from _caught_up(game_id, only_to_catch_up, now)
    except Error as error:
        outages.note_if_held(game_id, error)
        raise
    except _Broken as broken:
        logger.error("Game %s cannot meet its deadline, and is set aside.", game_id, exc_info=broken.__cause__)
        Game.set_aside(game_id)
        if not even_if_broken:
            raise Refused(Code.SET_ASIDE) from None
        with transaction.atomic():
            game, players = store.read_game(game_id, lock=True), store.read_players(game_id)
            try:
                table = _table(game, players, now)
            except UnreadableSnapshot:
                table = LockedTable(game, players, None, now or timezone.now())
            yield table
            table._commit()


def _caught_up(game_id: int, only_to_catch_up: bool, now: datetime | None) -> Iterator[LockedTable]:
    credited = False
    while True:
        with transaction.atomic():
            game, players = store.read_game(game_id, lock=True), store.read_players(game_id)
            with _blaming_the_game():
                table = _table(game, players, now)
                _take_back_up(table)
                if timer := overdue_timer(table):
                    # Only what is due for time that the site was up may happen.
                    if not credited and outages.credit_outages(table, game_id):
                        credited = True
                    else:
                        table._fire(timer)
                    if not only_to_catch_up or overdue_timer(table):
                        table._commit()
                        continue
            yield table
            table._commit()
            return


def _table(game: Game, players: list[PlayerRow], now: datetime | None) -> LockedTable:
    now = now or timezone.now()
    snapshot, was_rebuilt = snapshot_of(game, now)
    table = LockedTable(game, players, snapshot, now)
    if was_rebuilt:
        table.touch()
    return table


@contextmanager
def _blaming_the_game() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if faults.is_unavailable(error):
            raise
        raise _Broken from error


def _take_back_up(table: Table) -> None:
    """A game that was set aside gets that time back. If it is still broken, this is rolled back with the rest."""
    if since := table.game.set_aside_at:
        table.game.set_aside_at = None
        if table.snapshot:
            pauses.credit(table, [(since, table.now)])


def _deal_next_game(ended: LockedTable) -> None:
    """Of a series, in the transaction that notes it on the last, so that a crash neither loses nor doubles it."""
    ended.game.next_game_at, accounts = None, _accounts_that_go_on(ended)
    gone = set(ended.user_ids) - accounts.keys()
    if staying := series.go_on(ended.game, ended.players, ended.dealt.position, ended.now, gone):
        with locked(_next_game(ended.game, staying, ended.now).pk, now=ended.now) as table:
            table.players += (_next_seat(seat, player, ended.dealt, accounts) for seat, player in enumerate(staying))
            table.begin(secrets.token_hex(32), series.next_dealer(ended.game.dealer, staying))
        ended.game.next_game_id = table.game.id


def _accounts_that_go_on(table: LockedTable) -> dict[int | None, UserRow]:
    """By id. They are read afresh and stay locked, so a ban, a new name or a closing falls wholly before or after."""
    people, group = set(table.user_ids), table.stored.group
    if group and group.closed_at:
        return {}
    people -= set(group.removed.values_list("pk", flat=True)) if group else set()
    accounts = filter(None, map(store.read_user, sorted(people)))
    return {account.id: account for account in accounts if account.may_play(timezone.now())}


def _next_game(game: GameRow, staying: Sequence[PlayerRow], now: datetime) -> Game:
    people = [player.user_id for player in staying if player.user_id]
    name = typed_names.if_still_good(game.settings.name, game.named_by)
    settings = game.settings.replace(seats=len(staying), starts_at=None, name=name)
    if game.options.teams:  # one of which nobody stays has left the series
        settings = settings.with_teams(len({game.options.team_of(player.seat) for player in staying}))
    return Game.objects.create(
        **Game.columns_for(settings),
        named_by=game.named_by,
        group_id=game.group_id,
        round_number=game.round_number,
        rules_version=game.rules_version,
        chat_limit=game.chat_limit,
        host_id=game.host_id if game.host_id in people else people[0],
        series_id=game.series_id or game.id,
        series_number=game.series_number + 1,
        first_game_id=game.first_game_id or game.id,
        created_at=now,
    )


def _next_seat(seat: int, last: PlayerRow, ended: Snapshot, accounts: dict[int | None, UserRow]) -> PlayerRow:
    player = PlayerRow(seat=seat, user=accounts.get(last.user_id), **{name: getattr(last, name) for name in _OF_A_SEAT})
    player.try_offered |= last.try_reveal_at is not None  # the game's end cut it short
    player.moved_before = last.has_moved(ended)
    if player.user:
        player.name = player.user.username
    return player
