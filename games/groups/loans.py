"""The way-back links that organisers make for members who have lost their login."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.actions import pacing
from games.groups import access
from games.groups.models import Group, Loan
from games.reads.access import still_open
from games.refusals import Code, Refused
from unosite.accounts import way_back
from unosite.accounts.models import User, WayBack


def lend(user: User, group_id: int, name: str) -> str:
    """Returns the link's secret. An earlier one that is still unused stops working."""
    pacing.check_pace(user, pacing.INVITATIONS)
    with access.organising(user, group_id) as group:
        member = access.member_named(group, name)
        member.user = still_open(member.user, is_the_caller=False)
        if not member.may_be_lent_a_way_back or member.user == user:
            raise Refused(Code.NO_WAY_BACK)
        link, secret = way_back.lend(member.user, user)
        group.loans.create(user=member.user, lender=user, link=link)
    return secret


def take_back(group: Group, **whose: User) -> None:
    """The unused ones."""
    WayBack.objects.filter(pk__in=group.loans.filter(used_at=None, **whose).values("link")).delete()


def tell_the_group(link: WayBack, **signal: Any) -> None:
    """Its page says so for a week. The other organisers, who can act on it, are told on every page."""
    loan = Loan.objects.filter(link=link).first()
    if loan is None:
        return
    loan.used_at = link.used_at
    loan.save(update_fields=["used_at"])
    others = loan.group.members.exclude(user__in=[loan.user_id, loan.lender_id or 0])
    names = {"group": loan.group, "name": loan.user, "lender": link.lender}
    access.advise_organisers(
        others, lambda: _("In %(group)s, the way-back link that %(lender)s made for %(name)s was used.") % names
    )


def lately_used(group: Group) -> QuerySet[Loan]:
    recent = group.loans.filter(used_at__gt=timezone.now() - way_back.LIMITED_FOR)
    return recent.select_related("user", "lender").order_by("-used_at")
