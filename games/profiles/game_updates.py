"""A vacation, a sanction, a new name or a closing touches every game of one player, who may be in hundreds.

One transaction for all of them would stop every table on SQLite. So the account changes first, with a pending update
for each game, and each is applied and deleted in that game's own transaction. A worker finishes any that a crash
leaves. The game may be one that is set aside.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import User
from games.engine import rules
from games.engine.deciding import absence
from games.engine.deciding.state import PlayerRow
from games.infra import faults
from games.infra.threads import giving_way
from games.models import AuditEntry, Game, PendingGameUpdate
from games.tables.writing.locking import LockedTable, locked

logger = logging.getLogger(__name__)

LEFT_OVER_AFTER = timedelta(seconds=10)
LIFTS: dict[str, str] = {
    AuditEntry.Action.UNWARN: AuditEntry.Action.WARN,
    AuditEntry.Action.UNMUTE: AuditEntry.Action.MUTE,
    AuditEntry.Action.UNBAN: AuditEntry.Action.BAN,
}


def schedule(user: User, kind: str, game_ids: Iterable[int], moderator: User | None = None) -> None:
    """In the transaction that changes the account. Call `finish` after it."""
    about = {"user_id": user.pk, "kind": kind, "moderator_id": moderator and moderator.pk, "at": timezone.now()}
    PendingGameUpdate.objects.bulk_create(
        (PendingGameUpdate(game_id=game_id, **about) for game_id in game_ids), batch_size=500
    )


def finish(user: User) -> None:
    _finish(PendingGameUpdate.objects.filter(user_id=user.pk))


def finish_left_over() -> None:
    _finish(PendingGameUpdate.objects.filter(at__lt=timezone.now() - LEFT_OVER_AFTER))


def _finish(updates: QuerySet[PendingGameUpdate]) -> None:
    for update in giving_way(list(updates.order_by("pk"))):
        try:
            _apply(update)
        except Exception as error:
            logger.warning(
                "An update (%s) is left for later: %r", update, error, exc_info=not faults.is_unavailable(error)
            )
            if faults.is_recent():
                return  # the rest would fail too


def _apply(update: PendingGameUpdate) -> None:
    user, undone = User.objects.filter(pk=update.user_id).first(), PendingGameUpdate.objects.filter(pk=update.pk)
    if user is None or not Game.objects.filter(pk=update.game_id).exists():
        undone.delete()
        return
    with locked(update.game_id, even_if_broken=True) as table:
        if not undone.delete()[0]:
            return  # another process was first
        if update.kind == PendingGameUpdate.VACATION:
            _follow_vacation(table, user)
        elif update.kind == PendingGameUpdate.CLOSING:
            _follow_closing(table, user)
        elif update.kind == PendingGameUpdate.RENAMING:
            _follow_renaming(table, user)
        else:
            _follow_sanction(table, user, update.kind, update.moderator_id)


def _follow_vacation(table: LockedTable, user: User) -> None:
    if table.game.is_over or table.game.set_aside_at:
        return
    table.touch()  # the view shows it, though no row of the table has it
    clock, pause, player = table.dealt.clock, table.dealt.pause, table.seat_of(user.pk)
    if player is None or player.user is None:
        return
    until = player.user.vacation_until
    # A paused clock has been standing since the pause began.
    since = max(pause.since, clock.counted_from) if pause else table.now
    if clock.phase == "turn" and clock.rest and player is table.on_turn:
        table.set_clock(clock.resting(replace(clock.rest, vacation_until=until), since))
    elif clock.phase == "reflex":
        waits = dict(clock.waits or table.waits(clock, since))  # the first release stored none
        if wait := waits.get(player.seat):
            waits[player.seat] = wait.resumed(since, since, replace(wait.rest, vacation_until=until))
        table.set_clock(clock.waiting_for(waits))


def _follow_sanction(table: LockedTable, user: User, action: str, moderator_id: int | None) -> None:
    """A stand-in takes a banned player's running game, so that lifting the ban gives the seat back."""
    moderator = table.seat_of(moderator_id)
    if lifted := LIFTS.get(action):  # the events feed still has it
        table.game.notes = [
            note for note in table.game.notes if (note["action"], note["users"]["other"]) != (lifted, user.pk)
        ]
    table.note("moderated", moderator.user if moderator else None, user.as_row(), action=action)
    if action == AuditEntry.Action.MUTE and table.game.status == "waiting" and table.game.named_by == user.pk:
        table.game.change_settings(name="")  # or it would go on reaching whoever is invited
    player = table.seat_of(user.pk)
    if action != AuditEntry.Action.BAN or not user.is_banned or player is None or table.game.is_over:
        return
    if table.game.status == "waiting":
        absence.give_up(table, player)
    else:
        player.away = True


def _follow_closing(table: LockedTable, user: User) -> None:
    table.stored.messages.filter(author=user).delete()
    if player := table.seat_of(user.pk):
        _resign_or_leave(table, player)
    _rename_in_notes(table, user, settings.ANONYMOUS_NAME)


def _follow_renaming(table: LockedTable, user: User) -> None:
    if player := table.seat_of(user.pk):
        player.name = user.username
    _rename_in_notes(table, user, user.username)


def _rename_in_notes(table: LockedTable, user: User, name: str) -> None:
    table.game.notes = [
        note | {key: name for key, named in note["users"].items() if named == user.pk} for note in table.game.notes
    ]


def _resign_or_leave(table: LockedTable, player: PlayerRow) -> None:
    table.touch()  # even in a game that is set aside
    if table.game.status == "waiting":
        absence.give_up(table, player)
        return
    if table.game.set_aside_at:
        player.away = True  # it cannot be resigned, so a bot plays the seat if it is mended
    elif not table.game.is_over and player.seat not in table.dealt.position.resigned:
        table.make(rules.Move("resign", player.seat))
        absence.settle_pause(table)  # before the heir is host, or the pause would pass to them
    was_host = table.game.host_id == player.user_id
    # Here, under the game's lock, so that no move can write a notification for the user while their row is deleted.
    player.user, player.name = None, settings.ANONYMOUS_NAME
    if was_host:
        playing = sorted(table.people, key=lambda heir: heir.away) if table.snapshot else []
        table.game.host_id = next((heir.user_id for heir in (*playing, *table.players) if heir.user_id), None)
