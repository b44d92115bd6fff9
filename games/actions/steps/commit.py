"""Every change to a game ends here: it is written, and then published."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from games import pushes, store
from games.deciding.changes import Change
from games.reads.views import Views, views_of


def commit(writes: Sequence[store.Write]) -> list[Views | None]:
    """Everyone's view of each result, or None where the game was no longer as it had been decided on."""
    for each in writes:
        change, game = each.change, each.change.after.game
        if game.deadline and game.deadline != change.before.game.deadline:
            game.woken = game.deadline < change.now + pushes.WAKE_HORIZON
    written = store.write(writes)
    return [_publish(each.change) if each.change.after.game.id in written else None for each in writes]


def _publish(change: Change) -> Views:
    views = views_of(change.after, change.now)
    transaction.on_commit(partial(pushes.publish, change, views))
    return views
