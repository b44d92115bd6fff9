from dataclasses import asdict

from games.actions import pacing, seating
from games.actions.lock import LockedTable, locked
from games.formats.requests import NewTable
from games.formats.shapes import HouseRules
from games.models import Game
from games.refusals import Code, Refused
from unosite.accounts.models import User


def rematch(user: User, game_id: int, *, in_browser: bool = False) -> Game:
    """The first to ask opens the same table again, bots and all. The others, asking, take their seats at it."""
    pacing.check_pace(user, pacing.TABLES)
    with locked(game_id) as table:
        table.player(user)
        if not table.game.is_over or table.snapshot is None:
            raise Refused(Code.NOT_OVER)
        again = table.game.rematch
        if again is None or again.status == Game.Status.ABANDONED:
            again = table.game.rematch = _same_table(user, table, in_browser)
        seating.join(user, again.pk, again.invite, in_browser=in_browser)
    return again


def _same_table(host: User, table: LockedTable, in_browser: bool) -> Game:
    game = table.game
    wanted = NewTable.model_validate(
        {
            "pace": game.pace,
            "seats": len(table.players),
            "public": game.public,
            "rated": game.rated,
            "rules": HouseRules(**game.rules),
            "start_when_full": True,
            "slap_mode": game.limits.slap_mode,
            **asdict(game.limits),
        }
    )
    levels = [player.level for player in table.players if player.level]
    return seating.lay_table(host, wanted, levels, in_browser=in_browser)
