from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from games import process, pushes
from games.actions.steps import outbox
from games.actions.steps.schedule import next_due
from games.actions.steps.table import Table
from games.models import Game
from games.reads.rests import rest_of
from games.timing import Rest
from unosite import prepared


def save(table: Table) -> None:
    """Store the change and the next deadline, and announce them once they are committed."""
    game = table.game
    if not game.set_aside_at:
        _schedule_and_announce(table)
    prepared.update(game, {name for name, value in vars(game).items() if value != table.loaded.get(name)})


def _schedule_and_announce(table: Table) -> None:
    game, due = table.game, next_due(table)
    game.deadline = due.at if due else None
    if table.changed:
        _follow_change(table)
    if game.deadline and game.deadline != table.loaded["deadline"]:
        game.woken = game.deadline < table.now + pushes.WAKE_HORIZON
        if game.woken and table.over_days:
            transaction.on_commit(partial(pushes.wake_for_days, game.deadline))
        elif game.woken:
            transaction.on_commit(partial(pushes.wake_worker, game.pk, game.deadline))
    if table.moves_made:
        transaction.on_commit(partial(process.count_moves, table.moves_made))


def _follow_change(table: Table) -> None:
    game, snapshot = table.game, table.snapshot
    awaited_before, until_before = set(game.awaited), game.awaited_until
    if snapshot:
        game.snapshot, game.winner = snapshot.to_json(), snapshot.position.winner
    game.awaited = _awaited(table)
    game.awaited_until = _awaited_until(table) if table.in_play else None
    outbox.follow_change(table)
    transaction.on_commit(partial(pushes.push_views, table.views(), table.only_for))
    if game.to_enter:
        transaction.on_commit(pushes.wake_ratings)

    in_a_new_state = game.status != table.status_before or game.status == Game.Status.WAITING
    new_time = table.over_days and game.awaited_until != until_before  # the lobby shows it
    for player in table.players:
        awaited = player.seat in game.awaited
        if player.user_id and (in_a_new_state or awaited != (player.seat in awaited_before) or (awaited and new_time)):
            transaction.on_commit(partial(pushes.push_to_user, player.user_id, game.pk, awaited=awaited))


def _awaited_until(table: Table) -> datetime:
    """During a short window it is the end of the turn that follows, which is how long its player really has."""
    clock = table.dealt.clock
    if clock.phase not in ("slap", "cut"):
        return clock.ends_at
    user = table.on_turn.user
    rest = rest_of(user) if user and table.over_days else Rest()
    return rest.add(clock.ends_at, timedelta(seconds=table.game.turn_seconds))


def _awaited(table: Table) -> list[int]:
    """The people who can move the game on."""
    if table.in_play:
        return [player.seat for player in table.people if player.seat in table.dealt.awaited and not player.away]
    if table.snapshot and table.snapshot.pause and table.snapshot.pause.by == "absence":
        return [player.seat for player in table.people]
    return []
