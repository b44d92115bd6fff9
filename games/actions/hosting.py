"""What the host of a private table may do to its clock, in view of all."""

from django.utils.translation import gettext as _

from games.actions.lock import LockedTable, locked
from games.deciding import absence, pauses
from games.formats.views import View
from games.reads.pauses import liftable_from, pauses_left
from games.refusals import Code, Refused
from games.rules import Objection
from games.words.options import time_left
from unosite.accounts.models import User


def pause(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        table.check_in_play()
        if set(table.dealt.clock.tries) & set(table.dealt.awaited):
            raise Refused(Code.TRY_UNDER_WAY)  # a pause would give it back, after the 9 was seen
        _spend_a_pause(table)
        absence.come_back(table, table.player(user))
        pauses.pause(table, "host")
        table.note("paused", user)
    return table.view(user)


def resume(user: User, game_id: int) -> View:
    """In a rated game any player may, once the pause has lasted a while."""
    with locked(game_id) as table:
        player = table.player(user)
        liftable = liftable_from(table.game, table.players, table.snapshot.pause if table.snapshot else None)
        if liftable is None or user.pk == table.game.host_id or player not in table.people:
            _check_may_rule_the_clock(table, user)
        elif table.now < liftable:
            wait = _("Only the host can lift this pause for now. Any player can in %(time)s.")
            raise Refused(Code.NOT_HOST, wait, time=time_left(liftable))
        if table.dealt.pause is None or table.dealt.pause.by != "host":
            raise Refused(Code.NOT_PAUSED)
        absence.come_back(table, player)
        pauses.resume(table)
        table.note("resumed", user)
    return table.view(user)


def give_time(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        table.give_time()
        if table.on_turn.user_id == user.pk:
            _spend_a_pause(table)
        table.note("more_time", user, table.on_turn, table.game.turn_seconds)
    return table.view(user)


def _spend_a_pause(table: LockedTable) -> None:
    left = pauses_left(table.game, table.players)
    if left == 0:
        raise Refused(Code.NO_PAUSES_LEFT)
    if left:
        table.game.host_pauses += 1


def _check_may_rule_the_clock(table: LockedTable, user: User) -> None:
    player = table.host(user)
    if table.game.public:
        raise Refused(Code.PRIVATE_ONLY)
    table.check_running()
    if player not in table.people:
        raise Refused(Objection.RESIGNED)
