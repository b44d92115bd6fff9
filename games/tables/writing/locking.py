"""Writing under a game's lock, for rare actions, which may use the database while they decide."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import cast

from django.db import Error, transaction
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import User
from games.engine.deciding import commands, pauses, series, waiting_room
from games.engine.deciding.changes import finish
from games.engine.deciding.state import State
from games.engine.deciding.table import Table
from games.engine.deciding.timers import overdue_timer
from games.engine.formats.game_view import View
from games.engine.formats.records import Layout
from games.engine.formats.snapshots import UnreadableSnapshot
from games.engine.refusals import Code, Refused
from games.infra import faults
from games.models import Game, Player
from games.models.game import columns
from games.tables import outages, pushes, store, typed_names
from games.tables.game_view import AllViews, all_views, view_for
from games.tables.queries import check_may_watch, game_and_players, is_walkover, snapshot_of
from games.tables.writing import commit

logger = logging.getLogger(__name__)

_OF_A_SEAT = (
    *("person", "name", "bot", "score", "page_heard_at", "order_cut", "order_forced", "order_uno"),
    *("slap_ms", "slap_uses", "try_offered"),
)


class _Broken(Exception):
    pass


class LockedTable(Table):
    """A table whose row is locked. Its snapshot, and the fields set on its game and seats, are stored for it."""

    game: Game
    players: list[Player]
    _committed: AllViews | None = None

    def player(self, user: User) -> Player:
        if commands.seat_of(user, self.players) is None:
            check_may_watch(user, self.game, self.players)
            raise Refused(Code.NOT_SEATED)
        return cast(Player, commands.seated(self, user))

    def host(self, user: User) -> Player:
        player = self.player(user)
        if player.user_id != self.game.host_id:
            raise Refused(Code.NOT_HOST)
        return player

    def deal(self, layout: Layout | None = None) -> None:
        self.begin(secrets.token_hex(32), secrets.randbelow(len(self.players)), layout)
        if not self.over_days:
            self._stop_waiting_for_strangers()

    def _stop_waiting_for_strangers(self) -> None:
        """Its people give up the live seats that Play now found them, or a stranger would be dealt in with nobody."""
        people = [player.user_id for player in self.players if player.user_id]
        theirs = Player.objects.filter(Q(by_play_now=True) | Q(game__play_now=True), user__in=people, ended=False)
        waiting = Game.objects.filter(pk__in=theirs.values("game"), status=Game.Status.WAITING, pace=Game.Pace.LIVE)
        # Waiting for a second game's lock could deadlock. Play now itself passes over a table that is skipped here.
        free = waiting.exclude(pk=self.game.pk).select_for_update(skip_locked=True)
        for game_id in list(free.values_list("pk", flat=True)):
            with locked(game_id, even_if_broken=True, now=self.now) as table:
                for player in [player for player in table.players if player.user_id in people]:
                    if table.game.status == Game.Status.WAITING and (player.by_play_now or table.game.play_now):
                        waiting_room.give_up(table, player)

    def deal_next(self) -> None:
        """In the transaction that notes it on this game, so that a crash neither loses it nor deals it twice."""
        self.game.next_game_at, accounts = None, _accounts_that_go_on(self.game, self.players)
        gone = {player.user_id for player in self.players if player.user_id} - accounts.keys()
        if staying := series.go_on(self.game, self.players, self.dealt.position, self.now, gone):
            following = _next_game(self.game, staying, self.now)
            with locked(following.pk, now=self.now) as table:
                table.players += _seats_at(following, staying, accounts)
                table.begin(secrets.token_hex(32), series.next_dealer(self.game.dealer, staying))
            self.game.next_game_id = following.pk

    def views(self) -> AllViews:
        return self._committed or all_views(self.game, self.players, self.snapshot, self.now)

    def view(self, user: User) -> View:
        return cast(View, view_for(user, self.views()))

    def _commit(self) -> None:
        if self.snapshot and self.game.is_over and not self.before.game.is_over:
            self.game.walkover = is_walkover(self.game, self.snapshot.position)
        if self.game.seed != self.before.game.seed and self.game.position is self.before.game.position:
            self.game.position = None  # whoever gives it only a new seed has dealt again
        had_room, has_room = (len(each.players) < each.game.seats for each in (self.before, self))
        has_changed = self.game.status != self.before.game.status or has_room != had_room
        if self.before.game.status == Game.Status.WAITING and has_changed and self.game.notes:
            guests = list(self.game.invitations.values_list("guest", flat=True))
            transaction.on_commit(partial(pushes.push_news, guests))  # their lobby says whether there is a seat
        change = finish(self)
        if change.is_empty:
            # The block may have written rows of its own, or called other actions, so only the revision is renewed.
            Game.objects.filter(pk=self.game.pk).update()
        elif self.game.set_aside_at:
            store.write([store.Write(change)])
        else:
            [self._committed] = commit([store.Write(change)])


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
            game, players = game_and_players(game_id, lock=True)
            try:
                table = _table(game, players, now)
            except UnreadableSnapshot:
                table = LockedTable(State(game, players, None), now or timezone.now())
            yield table
            table._commit()


def _caught_up(game_id: int, only_to_catch_up: bool, now: datetime | None) -> Iterator[LockedTable]:
    credited = False
    while True:
        with transaction.atomic():
            game, players = game_and_players(game_id, lock=True)
            with _blaming_the_game():
                table = _table(game, players, now)
                _take_back_up(table)
                if timer := overdue_timer(table):
                    # Only what is due for time that the site was up may happen.
                    if not credited and outages.credit_outages(table, game_id):
                        credited = True
                    else:
                        timer.fire(table)
                    if not only_to_catch_up or overdue_timer(table):
                        table._commit()
                        continue
            yield table
            table._commit()
            return


def _table(game: Game, players: list[Player], now: datetime | None) -> LockedTable:
    now = now or timezone.now()
    snapshot, was_rebuilt = snapshot_of(game, now)
    table = LockedTable(State(game, players, snapshot), now)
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


def _accounts_that_go_on(game: Game, players: Sequence[Player]) -> dict[int, User]:
    """By id. They are read afresh and stay locked, so a ban, a new name or a closing falls wholly before or after."""
    if game.group and game.group.closed_at:
        return {}
    people = {player.user_id for player in players if player.user_id}
    people -= set(game.group.removed.values_list("pk", flat=True)) if game.group else set()
    accounts = filter(None, map(store.read_user, sorted(people)))
    return {account.pk: account for account in accounts if account.is_active and not account.is_banned}


def _next_game(game: Game, staying: Sequence[Player], now: datetime) -> Game:
    people = [player.user_id for player in staying if player.user_id]
    name = typed_names.if_still_good(game.name, game.named_by)
    return Game.objects.create(
        **columns(game.as_new_table()) | {"seats": len(staying), "starts_at": None, "name": name},
        named_by=game.named_by,
        group_id=game.group_id,
        rules_version=game.rules_version,
        chat_limit=game.chat_limit,
        host_id=game.host_id if game.host_id in people else people[0],
        series_id=game.series_id or game.pk,
        series_number=game.series_number + 1,
        first_game_id=game.first_game_id or game.pk,
        created_at=now,
    )


def _seats_at(game: Game, staying: Sequence[Player], accounts: dict[int, User]) -> list[Player]:
    seats = [
        Player(game_id=game.pk, seat=seat, **{name: getattr(player, name) for name in _OF_A_SEAT})
        for seat, player in enumerate(staying)
    ]
    for seat, player in zip(seats, staying, strict=True):
        seat.try_offered |= player.try_reveal_at is not None  # the game's end cut it short
        if player.user_id:
            seat.user, seat.name = accounts[player.user_id], accounts[player.user_id].username
    return seats
