from django.db import transaction

from games.accounts.models import User
from games.engine.formats.table_settings import NewTable
from games.engine.refusals import Code, Refused
from games.engine.rivals import RIVALS
from games.lobby.services import opening, seats
from games.models import Game
from games.solo import queries
from games.web import rate_limits

A_DUEL = NewTable(seats=2, public=False, rated=False, start_when_full=True, turn_seconds=60)


@transaction.atomic
def challenge(user: User, key: str, *, in_browser: bool) -> Game:
    """A game against that rival which is under way is taken up where it was left."""
    if key not in RIVALS:
        raise Refused(Code.NOT_FOUND)
    rate_limits.check(user, rate_limits.TABLES)
    seats.account_of(user)  # its lock makes two taps one game
    ladder = queries.ladder_of(user)
    if ladder.next and not ladder.rungs[list(RIVALS).index(key)].is_open:
        raise Refused(Code.RIVAL_LOCKED, name=ladder.next.name)
    if game := queries.ladder_games(user).filter(rival=key, status__in=Game.RUNNING).first():
        return game
    rival = RIVALS[key]
    return opening.create_table(
        user, A_DUEL, [rival.level], in_browser=in_browser, rival=key, seating_order=[user.pk, rival.name]
    )
