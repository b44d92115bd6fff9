"""What the host of a private table may do to its clock, in view of all."""

from games.actions.lock import locked
from games.actions.steps import absence, pauses
from games.actions.steps.table import Table
from games.formats.views import View
from games.refusals import Refused
from unosite.accounts.models import User


def pause(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        table.check_in_play()
        if set(table.dealt.clock.tries) & set(table.dealt.awaited):
            raise Refused("try_under_way")  # a pause would give it back, after the 9 was seen
        absence.come_back(table, table.player(user))
        pauses.pause(table, "host")
        table.note("paused", user.username)
    return table.view(user)


def resume(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        if table.dealt.pause is None or table.dealt.pause.by != "host":
            raise Refused("not_paused")
        pauses.resume(table)
        table.note("resumed", user.username)
    return table.view(user)


def give_time(user: User, game_id: int) -> View:
    with locked(game_id) as table:
        _check_may_rule_the_clock(table, user)
        table.give_time()
        table.note("more_time", user.username, table.on_turn.name, table.game.turn_seconds)
    return table.view(user)


def _check_may_rule_the_clock(table: Table, user: User) -> None:
    player = table.host(user)
    if table.game.public:
        raise Refused("private_only")
    table.check_running()
    if player not in table.people:
        raise Refused("resigned")
