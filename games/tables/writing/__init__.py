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


def commit(writes: Sequence[store.Write]) -> dict[int, AllViews]:
    """By game, everyone's view of the result. A game that was no longer as it had been decided on is left out."""
    decided = {each.change.after.game.id: each.change for each in writes}
    for change in decided.values():
        game = change.after.game
        if game.deadline and game.deadline != change.before.game.deadline:
            game.woken = game.deadline < change.now + pushes.WAKE_HORIZON
    # First where that is possible, since a write with no transaction around it cannot be undone if they fail.
    early = {key: all_views(change.after, change.now) for key, change in decided.items() if change.after.chat}
    views = {key: early.get(key) or all_views(decided[key].after, decided[key].now) for key in store.write(writes)}
    transaction.on_commit(partial(pushes.publish, [(decided[key], views[key]) for key in views]))
    return views
