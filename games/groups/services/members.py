"""Who is in a group, and in which role."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts import logins
from games.accounts.logins import recheck_sockets
from games.accounts.models import User
from games.engine.refusals import REMOVED_FROM_THE_GROUP, Code, Refused
from games.groups import access
from games.groups.models import Group, Member
from games.groups.schemas import MemberChanges
from games.infra.layers import push_news
from games.lobby.services import invitations
from games.web.guards import lock_account, user_named

MAX_MEMBERS = 500
A_BAN_IS_WAITED_OUT_FOR = timedelta(days=6)  # so a week's is not


def join(
    user: User,
    group_id: int,
    invite: str | None,
    *,
    in_browser: bool = False,
    now: datetime | None = None,
) -> Group:
    """Joining again changes nothing."""
    group = Group.objects.filter(pk=group_id).first()
    if group and group.members.filter(user=user).exists():
        return group
    _check_invite(group, invite)  # so that a stranger never holds the lock
    with access.changing(group_id) as group:
        _check_invite(group, invite)
        if group.removed.contains(user):
            raise Refused(Code.REMOVED, REMOVED_FROM_THE_GROUP)
        if group.members.exclude(user=user).count() >= MAX_MEMBERS:
            raise Refused(Code.GROUP_FULL)
        how = {"in_browser": in_browser, "joined_at": now or timezone.now()}
        group.members.get_or_create(user=lock_account(user), defaults=how)
    return group


def _check_invite(group: Group | None, invite: str | None) -> None:
    if (
        group is None
        or group.closed_at
        or not constant_time_compare((invite or "").encode(errors="replace"), group.invite)
    ):
        raise access.no_such_group()


def change(user: User, group_id: int, changes: MemberChanges) -> None:
    """Anyone may sit out or come back in. All else, and doing that for another, takes an organiser."""
    access.membership(user, group_id)
    with access.changing(group_id) as group:
        me = access.membership(user, group_id)
        member = access.member_named(group, changes.name) if changes.name else me
        if not me.is_organiser and (member != me or (changes.organiser, changes.head_start_ms) != (None, None)):
            raise Refused(Code.NOT_ORGANISER)
        if changes.is_in is not None:
            member.sits_out, member.was_away = not changes.is_in, False
        if changes.organiser is not None:
            if not changes.organiser:
                _check_not_the_last_organiser(group, member)
            member.is_organiser = changes.organiser
        if changes.head_start_ms is not None:
            member.head_start_ms = changes.head_start_ms
        member.save(update_fields=["sits_out", "was_away", "is_organiser", "head_start_ms"])


def note_return(member: Member) -> None:
    """Someone who ended a game away is in again once they open the group's page."""
    with access.changing(member.group_id) as group:
        group.members.filter(pk=member.pk).update(was_away=False)
    member.was_away = False


def leave(user: User, group_id: int) -> None:
    """Their running games go on, and their points stay."""
    access.membership(user, group_id)
    with access.changing(group_id) as group:
        member = access.membership(user, group_id)
        if not group.closed_at and group.members.exclude(pk=member.pk).exists():
            _check_not_the_last_organiser(group, member)
        _put_out(group, member)


def remove(user: User, group_id: int, name: str, *, keep_link: bool = False) -> None:
    """They know the link, and could come back by it under a new name. So it is replaced, unless that is declined."""
    with access.organising(user, group_id) as group:
        if (named := User.named(name)) and group.removed.contains(named):
            return
        member = access.member_named(group, name)
        if member.user == user:
            raise Refused(Code.REMOVE_SELF, _("To go yourself, leave the group."))
        group.removed.add(member.user)
        _put_out(group, member)
        for game_id in group.waiting_tables():
            invitations.shut_out(member.user, game_id)
        if member.user.is_limited:  # its owner could no longer ask for it, so whoever was let in does not keep it
            logins.start_afresh(member.user)
        if not keep_link:
            group.replace_link()
        access.add_banner(member.user, group, gettext_lazy("An organiser has removed you from %(group)s."))


def readmit(user: User, group_id: int, name: str) -> None:
    """The link admits them again."""
    with access.organising(user, group_id) as group:
        group.removed.remove(user_named(name))


def _put_out(group: Group, member: Member) -> None:
    group.login_requests.filter(user=member.user, used_at=None).delete()
    member.user.notifications.filter(topic=group.topic).delete()
    member.delete()
    recheck_sockets(member.user_id)  # they may be watching one of its games
    transaction.on_commit(lambda: push_news([member.user_id]))


def _check_not_the_last_organiser(group: Group, member: Member) -> None:
    if (
        member.is_organiser
        and not lasting(timezone.now()).filter(group=group, is_organiser=True).exclude(pk=member.pk).exists()
    ):
        raise Refused(Code.LAST_ORGANISER)


def lasting(now: datetime) -> QuerySet[Member]:
    """Members whose accounts are neither closing nor banned for long."""
    active = Member.objects.filter(user__is_active=True)
    return active.exclude(user__banned_until__gt=now + A_BAN_IS_WAITED_OUT_FOR)


def find_an_organiser(group: Group) -> None:
    """When a closing or a ban has taken the last one: the oldest member, and one with a password if there is any."""
    members = lasting(timezone.now()).filter(group=group)
    heir = members.order_by("-is_organiser", "user__name_only", "pk").first()
    if heir and not heir.is_organiser:
        members.filter(pk=heir.pk).update(is_organiser=True)
        inherited = gettext_lazy("You now organise %(group)s, since its last organiser no longer can.")
        access.add_banner(heir.user, group, inherited)
