"""What a player can do about another: report them, or block them."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games.actions import pacing
from games.models import Game, Message, Report
from games.reads.access import still_open
from games.refusals import Code, Refused
from unosite.accounts.models import User
from unosite.accounts.sockets import recheck_sockets


def report(
    user: User, game: Game, reason: str, player: User | None, message: Message | None, *, now: datetime | None = None
) -> None:
    """Reporting the same thing again, while it is still open, only updates the reason."""
    pacing.check_pace(user, pacing.REPORTS)
    about = {"game": game, "player": player, "message": message, "status": Report.Status.OPEN}
    with transaction.atomic():
        _hold(user, player)
        if not user.reports_made.filter(**about, about_closed_account=False).update(reason=reason):
            user.reports_made.create(**about, reason=reason, created_at=now or timezone.now())


def block(user: User, other: User) -> None:
    if other == user:
        raise Refused(Code.BLOCK_SELF)
    with transaction.atomic():
        _hold(user, other)
        user.blocked.add(other)
    recheck_sockets(user.pk)


def unblock(user: User, other: User) -> None:
    user.blocked.remove(other)
    recheck_sockets(user.pk)


def _hold(user: User, other: User | None) -> None:
    """In one order, so that two people who block each other at once cannot deadlock."""
    for each in sorted(filter(None, [user, other]), key=lambda each: each.pk):
        still_open(each, is_the_caller=each is user)
