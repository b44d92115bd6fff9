from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from games.actions.lock import LockedTable
from games.deciding.checks import seat_of
from games.models import AuditEntry, Game, Message, Player, Report
from games.refusals import Code, Refused
from unosite.accounts.models import FOR_GOOD, User

Action = AuditEntry.Action


@dataclass(frozen=True, kw_only=True)
class Deed:
    moderator: User
    action: Action
    reason: str
    game: Game | None = None
    player: User | None = None
    message: Message | None = None
    group_id: int | None = None
    report: Report | None = None  # which the deed closes
    until: datetime = FOR_GOOD
    shorten: bool = False  # replace a mute or a ban that is in force, even with a shorter one
    seen: int | None = None  # the game's version on the moderator's page


def check_not_own_game(deed: Deed, players: Iterable[Player]) -> None:
    """A superuser is let through, being often a small site's only admin."""
    if not deed.moderator.is_superuser and (seat := seat_of(deed.moderator, players)):
        game = Game.objects.only("name", "lesson").get(pk=seat.game_id)
        raise Refused(Code.OWN_GAME, game=f"{game}, #{game.pk}" if game.name else game)


def check_not_own_group(deed: Deed) -> None:
    group_id = deed.group_id or (deed.report and deed.report.group_id)
    if group_id and not deed.moderator.is_superuser and deed.moderator.memberships.filter(group=group_id).exists():
        raise Refused(Code.OWN_GAME, _("You are in this group, so another moderator must do it."))


def tell_table(deed: Deed, table: LockedTable) -> None:
    """A moderator goes unnamed, unless they sit at the table."""
    named = deed.moderator if seat_of(deed.moderator, table.players) else None
    table.note("moderated", named, deed.player, action=deed.action)
