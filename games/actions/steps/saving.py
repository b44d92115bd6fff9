from functools import partial

from django.db import transaction

from games import pushes
from games.actions.steps import outbox
from games.actions.steps.schedule import next_due
from games.actions.steps.table import Table
from games.models import Game


def save(table: Table) -> None:
    """Store the change and the next deadline, and announce them once they are committed."""
    game = table.game
    due = next_due(table)
    deadline, old_deadline = due.at if due else None, game.deadline
    game.deadline = deadline
    if table.changed:
        _save_change(table)
    elif deadline != old_deadline:
        game.save(update_fields=["deadline"])
    if deadline and deadline != old_deadline and deadline < table.now + pushes.WAKE_HORIZON:
        transaction.on_commit(partial(pushes.wake_worker, game.pk, deadline))


def _save_change(table: Table) -> None:
    game, snapshot = table.game, table.snapshot
    awaited_before = set(game.awaited)
    if snapshot:
        game.snapshot, game.winner = snapshot.to_json(), snapshot.position.winner
    game.awaited = _awaited(table)
    game.awaited_until = snapshot.clock.ends_at if snapshot and table.in_play else None
    game.save()
    outbox.follow_change(table)
    transaction.on_commit(partial(pushes.push_views, table.views(), table.only_for))
    if game.to_enter:
        transaction.on_commit(pushes.wake_ratings)

    in_a_new_state = game.status != table.status_before or game.status == Game.Status.WAITING
    for player in table.players:
        awaited = player.seat in game.awaited
        if player.user_id and (in_a_new_state or awaited != (player.seat in awaited_before)):
            transaction.on_commit(partial(pushes.push_to_user, player.user_id, game.pk, awaited=awaited))


def _awaited(table: Table) -> list[int]:
    """The people who can move the game on."""
    if table.in_play:
        return [player.seat for player in table.people if player.seat in table.dealt.awaited and not player.away]
    if table.snapshot and table.snapshot.pause and table.snapshot.pause.by == "absence":
        return [player.seat for player in table.people]
    return []
