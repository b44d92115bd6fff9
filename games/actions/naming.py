"""An account from a name alone, and a new name for any account."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.actions import chores
from games.models import Chore
from games.reads import lists
from games.reads.access import still_open
from games.refusals import Code, Refused
from unosite.accounts import names, new_names
from unosite.accounts.faces import Face
from unosite.accounts.models import Advisory, KeptMute, User
from unosite.accounts.sockets import recheck_sockets


def new_account(name: str, **fields: object) -> User:
    """Raises ValidationError for a name that cannot be had."""
    name = names.tidy(name)
    new_names.validate(name)
    try:
        with transaction.atomic():
            user = User.objects.create_user(name, name_only=True, **fields)  # type: ignore[arg-type]
    except IntegrityError:
        new_names.validate(name)  # someone took it just now, and this says so
        raise
    KeptMute.pass_on(user, name)
    return user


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
    chores.finish(user)


@transaction.atomic
def _rename(user: User, name: str) -> None:
    user = still_open(user)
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
    user.advisories.filter(kind=Advisory.Kind.NEW_NAME).delete()


def _change_name(user: User, name: str, *, barred: bool = False) -> None:
    user.former_names.create(name=user.username, name_key=user.name_key, look_key=user.look_key, barred=barred)
    user.username = name
    user.save(update_fields=["username", "name_key", "look_key", "renamed_at"])
    user.former_names.filter(name_key=user.name_key).delete()
    # In this order, so that a game which ends between the two is met by at least one.
    chores.leave(user, Chore.RENAMING, lists.open_game_ids(user))
    user.seats.filter(ended=True).update(name=name)
    # A socket hides a blocked player's chat by their name.
    for user_id in (user.pk, *user.blocked_by.values_list("pk", flat=True)):
        recheck_sockets(user_id)


def choose_face(user: User, face: Face) -> None:
    """Their tables show it from their next change on."""
    user.avatar, user.avatar_color = face
    user.save(update_fields=["avatar", "avatar_color"])
