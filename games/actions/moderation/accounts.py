"""What only a superuser does to an account. No table is told."""

from collections.abc import Callable

from allauth.account.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.contrib.auth.models import Group
from django.utils.translation import gettext as _

from games.actions import closing
from games.actions.moderation.deeds import Action, Deed
from games.models import Notice
from games.models.moderation import MODERATORS
from games.reads.access import still_open
from games.refusals import Code, Refused
from unosite.accounts.models import Advisory, User


def check(deed: Deed) -> None:
    assert deed.player is not None
    if not deed.moderator.is_superuser or deed.player == deed.moderator:
        raise Refused(Code.STAFF_ONLY, _("Only a superuser can do that, and not to themselves."))
    if deed.action == Action.PROMOTE and deed.player.name_only:
        raise Refused(Code.NAME_ONLY, _("A moderator needs a password or a confirmed email first."))


def do(deed: Deed) -> None:
    assert deed.player is not None
    check(deed)
    DEEDS[deed.action](still_open(deed.player, is_the_caller=False))


def _promote(user: User) -> None:
    user.groups.add(Group.objects.get(name=MODERATORS))
    User.objects.filter(pk=user.pk).update(is_staff=True)
    user.advisories.get_or_create(kind=Advisory.Kind.PROMOTED)


def _demote(user: User) -> None:
    user.groups.remove(*user.groups.filter(permissions__codename="moderate"))
    user.user_permissions.remove(*user.user_permissions.filter(codename="moderate"))
    User.objects.filter(pk=user.pk, is_superuser=False).update(is_staff=False)
    user.advisories.filter(kind=Advisory.Kind.PROMOTED).delete()
    user.notices.filter(kind=Notice.Kind.REPORT).delete()


def _remove_second_factor(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    get_adapter().send_notification_mail("totp_deactivated", user)


DEEDS: dict[Action, Callable[[User], None]] = {
    Action.PROMOTE: _promote,
    Action.DEMOTE: _demote,
    Action.REMOVE_2FA: _remove_second_factor,
    Action.ERASE: closing.begin,
}
