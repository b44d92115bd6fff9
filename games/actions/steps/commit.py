"""Every change to a game ends here: it is written, and then published."""

from functools import partial

from django.db import transaction

from games import pushes, store
from games.deciding.changes import Change
from games.reads.views import Views, views_of


class Overtaken(Exception):
    """The game is no longer as it was when the change was decided, so nothing was written."""


def commit(change: Change, seating: str | None = None, uptime: store.Uptime | None = None) -> Views:
    """Returns everyone's view of the result."""
    game = change.after.game
    if game.deadline and game.deadline != change.before.game.deadline:
        game.woken = game.deadline < change.now + pushes.WAKE_HORIZON
    if not store.write(change, seating, uptime):
        raise Overtaken
    views = views_of(change.after, change.now)
    transaction.on_commit(partial(pushes.publish, change, views))
    return views
