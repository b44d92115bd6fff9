"""The two ways of writing a game. Both have `engine.deciding` work out a change, and end in `finish` and `commit`.

- `optimistic` is for moves, chat and deadlines. It decides on a cached state and takes no lock, and its write fails if
  the game has changed meanwhile. It then reads the game and decides again, and at last falls back on the other way.
- `locking` is for rare actions, such as joining or moderating. It holds the game's row for a block, which may query.
"""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from games.engine.deciding import changes
from games.engine.deciding.changes import Change
from games.engine.deciding.table import Table
from games.notifications import kinds
from games.tables import pushes, store
from games.tables.game_view import AllViews, all_views


def finish(table: Table) -> Change:
    """The change that a table has been worked into, with the notifications that it gives cause for."""
    change = changes.finish(table)
    if change.is_news and not table.game.set_aside_at:
        kinds.follow(table)
    return change


def commit(writes: Sequence[store.Write]) -> list[AllViews | None]:
    """Everyone's view of each result, or None where the game was no longer as it had been decided on."""
    decided = [each.change for each in writes]
    for change in decided:
        game = change.after.game
        if game.deadline and game.deadline != change.before.game.deadline:
            game.woken = game.deadline < change.now + pushes.WAKE_HORIZON
    # First where that is possible, since a write with no transaction around it cannot be undone if they fail.
    early = [all_views(change.after, change.now) if change.after.chat else None for change in decided]
    written = store.write(writes)
    return [
        _publish(change, views or all_views(change.after, change.now)) if change.after.game.id in written else None
        for change, views in zip(decided, early, strict=True)
    ]


def _publish(change: Change, views: AllViews) -> AllViews:
    transaction.on_commit(partial(pushes.publish, change, views))
    return views
