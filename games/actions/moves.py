from collections.abc import Sequence
from datetime import datetime
from functools import partial
from random import SystemRandom

from django.db import IntegrityError

from games.actions.lock import locked
from games.actions.steps.kept import act, act_together
from games.deciding import commands
from games.formats.requests import SentMove
from games.formats.views import View
from games.reads.logs import was_made
from games.reads.views import current_view
from games.refusals import Refused
from unosite.accounts.models import User


def make_move(user: User, game_id: int, sent: SentMove, *, now: datetime | None = None) -> View:
    """A repeated id outranks any refusal. It is rare, so it is looked for only once the move has failed."""
    try:
        if sent.do != "resign":
            return act(user, game_id, partial(commands.move, sent=sent), now)
        with locked(game_id, now=now) as table:  # since it takes the whole log to tell a walkover
            commands.move(table, table.player(user), sent)
        return table.view(user)
    except (Refused, IntegrityError):
        if sent.id is None or not was_made(user, game_id, sent.id):
            raise
        return current_view(user, game_id)


def try_moves(sent: Sequence[tuple[User, int, SentMove]]) -> list[View | None]:
    """Makes moves at several tables in one write. None for each that it leaves to `make_move`, having done nothing."""
    return act_together([(user, game_id, partial(commands.move, sent=move)) for user, game_id, move in sent])


def start_reflex(user: User, game_id: int, seen: int | None) -> View:
    return act(user, game_id, partial(commands.start_reflex, seen=seen, dice=SystemRandom()))
