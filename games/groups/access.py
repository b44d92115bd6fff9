"""Finding a group with the user's right to it, holding its lock, and telling its members."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from games.accounts.models import Banner, User
from games.engine.refusals import Code, Refused
from games.groups.models import Group, Member
from games.infra.layers import push_news
from games.infra.sql import LARGEST_ID

MAX_TOLD_AT_ONCE = 30


def no_such_group() -> Refused:
    return Refused(Code.NOT_FOUND, _("There is no such group, or you are not in it."))


def membership(user: User, group_id: int) -> Member:
    """With its `group`. To anyone else, a group is no different from one that does not exist."""
    member = user.memberships.filter(group__pk=min(group_id, LARGEST_ID)).select_related("group").first()
    if member is None:
        raise no_such_group()
    return member


def organised_by(user: User, group_id: int) -> Group:
    member = membership(user, group_id)
    check_organises(member)
    check_open(member.group)
    return member.group


def check_organises(member: Member) -> None:
    if not member.is_organiser:
        raise Refused(Code.NOT_ORGANISER)


def check_open(group: Group) -> None:
    if group.closed_at:
        raise Refused(Code.GROUP_CLOSED)


def by_invite(invite: str) -> Group:
    group = Group.objects.filter(invite=invite, closed_at=None).first()
    if group is None:
        raise no_such_group()
    return group


def member_named(group: Group, name: str) -> Member:
    member = group.members.filter(user=User.named(name)).select_related("user").first()
    if member is None:
        raise Refused(Code.NOT_A_MEMBER, name=name)
    return member


@contextmanager
def changing(group_id: int) -> Iterator[Group]:
    """Holds the group's lock, which comes before any user's or game's. Its open pages are then drawn again."""
    with transaction.atomic():
        group = Group.objects.select_for_update(no_key=True).filter(pk=group_id).first()
        if group is None:
            raise no_such_group()
        group.revision += 1
        group.save(update_fields=["revision"])
        yield group
        # In a crowd every arrival would redraw every page, so the rest wait for their page's own next look.
        told = group.members.order_by("-is_organiser", "pk").values_list("user", flat=True)[:MAX_TOLD_AT_ONCE]
        user_ids = list(told)
        transaction.on_commit(lambda: push_news(user_ids))


@contextmanager
def organising(user: User, group_id: int) -> Iterator[Group]:
    membership(user, group_id)  # so that a stranger never holds the lock
    with changing(group_id):
        yield organised_by(user, group_id)


def add_banner(user: User, group: Group, sentence: Promise, **details: str) -> None:
    """No player's name may go into it, since closing that account would not find it there."""
    with translation.override(user.reading_language):
        reason = str(sentence) % {"group": group.name_for(user), **details}
    if not user.banners.filter(kind=Banner.Kind.GROUP, reason=reason).exists():  # as after every week's missed round
        user.banners.create(kind=Banner.Kind.GROUP, reason=reason)


def add_organisers_banner(group: Group, sentence: Promise, **details: str) -> None:
    for member in group.members.filter(is_organiser=True).select_related("user"):
        add_banner(member.user, group, sentence, **details)
