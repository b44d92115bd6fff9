"""How a member who has only a name, and has lost both their login and their link, is let back in.

They ask at the group's link, and are shown a code. A browser that is still logged in to the account can let them in.
Otherwise two members must vouch for them, one of them an organiser, and only those count who had been dealt a
game in the group by the account's last visit. So a spare account that is made for the purpose is no use.

Two members could still agree to lie. So for a week the account is *limited*: it can gain no other way in, and nothing
that it does in that week stands in the way of its owner's asking in turn.
"""

import secrets
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts import logins
from games.accounts.models import User
from games.accounts.sanctions import ban_message
from games.engine.refusals import Code, Refused
from games.groups import access
from games.groups.models import Group, LoginRequest, Member
from games.infra.layers import push_news
from games.models import Game, Player
from games.web.guards import lock_account

OPEN_FOR = timedelta(days=3)
LIMITED_FOR = timedelta(days=7)
CODE_LENGTH = 6
VOUCHERS_NEEDED = 2


def member_with_only_a_name(group: Group, name: str) -> User | None:
    user = User.named(name)
    return user if user and user.name_only and user.is_active and group.members.filter(user=user).exists() else None


def obstacle(group: Group, user: User) -> str | None:
    """Why this group cannot let that account back in, if it cannot."""
    if user.is_banned:
        return ban_message(user)
    if group.closed_at or member_with_only_a_name(group, user.username) is None:
        return _("Only a member of this group who has neither a password nor an email can be let back in.")
    if user.is_staff or user.is_superuser or user.authenticator_set.exists():  # type: ignore[attr-defined]
        return _("This account has a second factor or special rights, so a group cannot let anyone into it.")
    if _has_a_life_outside(group, user):
        return _("This account also plays outside this group, so the group cannot let anyone into it.")
    return None


def _has_a_life_outside(group: Group, user: User) -> bool:
    """Another open group, or a game with someone who is not in this one. Bots and the lesson are nobody's business."""
    if user.is_limited:  # it had none when it was let in, and whoever has it now must not be able to give it one
        return not lately_used(group).filter(user=user).exists()
    outsiders = Player.objects.filter(game=OuterRef("pk"), bot="").exclude(user__in=group.members.values("user"))
    games = Game.objects.filter(Exists(outsiders), players__user=user).exclude(group=group)
    return user.memberships.filter(group__closed_at=None).exclude(group=group).exists() or games.exists()


def who_may_vouch(group: Group, user: User) -> QuerySet[Member]:
    last_visit = user.last_visit_at or user.date_joined
    dealt = Player.objects.filter(user=OuterRef("user"), game__group=group, game__started_at__lte=last_visit)
    others = group.members.able().exclude(user=user).exclude(user__limited_until__gt=timezone.now())
    return others.filter(Exists(dealt))


def are_enough(members: QuerySet[Member]) -> bool:
    organisers = list(members.values_list("is_organiser", flat=True))
    return len(organisers) >= VOUCHERS_NEEDED and any(organisers)


def still_waiting() -> QuerySet[LoginRequest]:
    return LoginRequest.objects.filter(refused=False, used_at=None, created_at__gt=timezone.now() - OPEN_FOR)


def is_granted(asked: LoginRequest) -> bool:
    return asked.by_owner or are_enough(who_may_vouch(asked.group, asked.user).filter(user__in=asked.vouchers.all()))


def ask(group: Group, name: str) -> LoginRequest:
    with access.changing(group.pk) as group:
        user = User.named(name)
        if user is None or not group.members.filter(user=user).exists():
            raise Refused(Code.NOT_A_MEMBER, name=name)
        _check(group, user)
        code = _new_code()
        while user.login_requests.filter(code=code).exists():
            code = _new_code()
        asked = group.login_requests.create(user=user, code=code, created_at=timezone.now())
    push_news([user.pk])
    return asked


def _new_code() -> str:
    return f"{secrets.randbelow(10**CODE_LENGTH):0{CODE_LENGTH}}"


def _check(group: Group, user: User) -> None:
    if why := obstacle(group, user):
        raise Refused(Code.NO_WAY_BACK, "%(why)s", why=why)


def let_in(user: User, group_id: int, name: str, code: str) -> bool:
    """By the account itself, or by a member who vouches. Says whether that was enough.

    Typing the code shows that they have heard from whoever asks, and tells two who ask for one account apart.
    """
    access.membership(user, group_id)
    with access.changing(group_id) as group:
        owner = access.member_named(group, name).user
        _check(group, owner)
        if user.is_limited or (owner != user and not who_may_vouch(group, owner).filter(user=user).exists()):
            raise Refused(Code.CANNOT_VOUCH)
        asked = still_waiting().filter(group=group, user=owner, code="".join(filter(str.isdecimal, code))).first()
        if asked is None:
            raise Refused(Code.WRONG_CODE, name=owner.username)
        if owner == user:
            asked.by_owner = True
            asked.save(update_fields=["by_owner"])
        else:
            asked.vouchers.add(user)
        return is_granted(asked)


def refuse(user: User, group_id: int) -> None:
    """Everyone who is asking for the user's own account. A login that is itself in doubt has no say."""
    access.membership(user, group_id)
    if user.is_limited:
        raise Refused(Code.CANNOT_VOUCH)
    with access.changing(group_id) as group:
        still_waiting().filter(group=group, user=user).update(refused=True)


def use(asked: LoginRequest) -> tuple[User, str] | None:
    """The account to log in, and the secret of its new link. None unless the request is granted."""
    with access.changing(asked.group_id) as group:
        user, now = lock_account(asked.user, is_the_caller=False), timezone.now()
        fresh = still_waiting().filter(pk=asked.pk).first()
        if fresh is None or obstacle(group, user) or not is_granted(fresh):
            return None
        still_waiting().filter(pk=asked.pk).update(used_at=now)
        still_waiting().filter(user=user).update(refused=True)
        user.limited_until = now + LIMITED_FOR
        user.save(update_fields=["limited_until"])
        return user, logins.start_afresh(user)


def awaiting(member: Member) -> list[tuple[User, bool]]:
    """Those who ask and for whom this member may vouch, each with whether the member has."""
    requests = still_waiting().filter(group=member.group_id)
    if not requests.exists():
        return []
    askers = User.objects.filter(pk__in=requests.values("user"), name_only=True).order_by("name_key")
    return [
        (user, requests.filter(user=user, vouchers=member.user_id).exists())
        for user in askers
        if who_may_vouch(member.group, user).contains(member)
    ]


def lately_used(group: Group) -> QuerySet[LoginRequest]:
    recent = group.login_requests.filter(used_at__gt=timezone.now() - LIMITED_FOR)
    return recent.select_related("user").prefetch_related("vouchers").order_by("-used_at")


def expired(now: datetime) -> QuerySet[LoginRequest]:
    unused = Q(used_at=None, created_at__lt=now - OPEN_FOR)
    return LoginRequest.objects.filter(unused | Q(used_at__lt=now - LIMITED_FOR))
