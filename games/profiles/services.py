"""A player's vacation, name, face, size of print and blocks."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.accounts import names, new_names
from games.accounts.faces import Face
from games.accounts.logins import recheck_sockets
from games.accounts.models import Banner, KeptMute, User
from games.engine.refusals import Code, Refused
from games.models import Game, PendingGameUpdate
from games.notifications.kinds import Turn
from games.profiles import game_updates
from games.tables.queries import open_game_ids
from games.web.guards import lock_account


def take_vacation(user: User, days: int) -> None:
    with transaction.atomic():
        user, now = lock_account(user), timezone.now()
        if user.is_on_vacation:
            raise Refused(Code.ON_VACATION)
        if not 1 <= days <= user.vacation_days_left():
            raise Refused(Code.VACATION_DAYS, left=user.vacation_days_left())
        user.vacations.create(started_at=now, days=days)
        _set_vacation(user, now + timedelta(days=days))
    game_updates.finish(user)


def end_vacation(user: User) -> None:
    """The days that have not begun are given back."""
    with transaction.atomic():
        user, now = lock_account(user), timezone.now()
        if user.is_on_vacation:
            vacation = user.vacations.latest("started_at")
            vacation.days = (now - vacation.started_at).days + 1
            vacation.save()
            _set_vacation(user, None)
            user.notifications.filter(kind=Turn.name).update(due_at=now)
    game_updates.finish(user)


def _set_vacation(user: User, until: datetime | None) -> None:
    user.vacation_until = until
    user.save(update_fields=["vacation_until"])
    games = Game.objects.filter(players__user=user, pace=Game.Pace.DAYS, status__in=Game.RUNNING)
    game_updates.schedule(user, PendingGameUpdate.VACATION, games.order_by("deadline").values_list("pk", flat=True))


def rename(user: User, name: str) -> None:
    """Asking for the name that one has changes nothing."""
    name = names.tidy(name)
    try:
        try:
            _rename(user, name)
        except IntegrityError:
            _rename(user, name)  # someone took it just now, and this says so
    except ValidationError as error:
        raise Refused(Code.BAD_NAME, cause=" ".join(error.messages)) from None
    user.refresh_from_db()
    game_updates.finish(user)


@transaction.atomic
def _rename(user: User, name: str) -> None:
    user = lock_account(user)
    if name == user.username:
        _has_chosen(user)  # someone who was asked for a new name may keep the one that they were given
        return
    if allowed := user.may_rename_from:
        raise Refused(Code.RENAMED_LATELY, day=date_format(timezone.localtime(allowed)))
    new_names.validate(name, user)
    user.renamed_at = timezone.now()
    _change_name(user, name)
    _has_chosen(user)
    KeptMute.pass_on(user, name)


def take_name_away(user: User) -> None:
    """For a moderator, under the account's lock. A plain name stands in at once, until its player chooses another."""
    with translation.override(user.reading_language):
        plain = new_names.suggest(_("Player"))
    User.objects.filter(pk=user.pk).update(must_rename=True)
    _change_name(user, plain, barred=True)


def _has_chosen(user: User) -> None:
    User.objects.filter(pk=user.pk).update(must_rename=False)
    user.banners.filter(kind=Banner.Kind.NEW_NAME).delete()


def _change_name(user: User, name: str, *, barred: bool = False) -> None:
    user.former_names.create(name=user.username, name_key=user.name_key, look_key=user.look_key, barred=barred)
    user.username = name
    user.save(update_fields=["username", "name_key", "look_key", "renamed_at"])
    user.former_names.filter(name_key=user.name_key).delete()
    # In this order, so that a game which ends between the two is met by at least one.
    game_updates.schedule(user, PendingGameUpdate.RENAMING, open_game_ids(user))
    user.seats.filter(ended=True).update(name=name)
    # A socket hides a blocked player's chat by their name.
    for user_id in (user.pk, *user.blocked_by.values_list("pk", flat=True)):
        recheck_sockets(user_id)


def choose_face(user: User, face: Face) -> None:
    """Their tables show it from their next change on."""
    user.avatar, user.avatar_color = face
    user.save(update_fields=["avatar", "avatar_color"])


def set_large_print(user: User, *, on: bool) -> None:
    user.large_print = on
    user.save(update_fields=["large_print"])


def block(user: User, other: User) -> None:
    if other == user:
        raise Refused(Code.BLOCK_SELF)
    with transaction.atomic():
        lock_accounts(user, other)
        user.blocked.add(other)
    recheck_sockets(user.pk)


def unblock(user: User, other: User) -> None:
    user.blocked.remove(other)
    recheck_sockets(user.pk)


def lock_accounts(user: User, other: User | None) -> None:
    """In one order, so that two people who block each other at once cannot deadlock."""
    for each in sorted(filter(None, [user, other]), key=lambda each: each.pk):
        lock_account(each, is_the_caller=each is user)
