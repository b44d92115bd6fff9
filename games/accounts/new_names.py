"""Whether a name that is newly chosen on the site may be had, and an account from a name alone."""

import re
from itertools import count

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from games.accounts import names
from games.accounts.models import MAX_USERNAME_LENGTH, FormerName, KeptMute, User
from games.accounts.site_settings import SiteSettings

NUMBERS_AT_A_TIME = 50


class NameTaken(ValidationError):
    def __init__(self, why: str, name: str) -> None:
        self.suggestion = suggest(name)
        super().__init__(" ".join([why, _("%(name)s is free.") % {"name": self.suggestion}]))


def validate(name: str, owner: User | None = None) -> None:
    """An `owner` who changes their name does not stand in their own way."""
    if len(name) > MAX_USERNAME_LENGTH:
        raise ValidationError(_("Use at most %(most)s characters."), params={"most": MAX_USERNAME_LENGTH})
    if "@" in name:
        raise ValidationError(_("A name cannot have an @, since everyone sees it and an email is private."))
    names.validate_characters(name)
    if word := SiteSettings.current().word_list.found_in_name(name):
        raise ValidationError(_("“%(word)s” is not allowed on this site."), params={"word": word})
    if owner and _was_taken_away(name, owner):
        raise ValidationError(_("A moderator has asked you to leave that name."))
    if names.is_reserved(name) or User.named(name) not in (None, owner):
        raise NameTaken(_("That name is taken. Capitals and accents do not make it another."), name)
    if not names.is_legible(name):
        raise ValidationError(_("A name needs a letter or a digit, and cannot have invisible or piled-up signs."))
    if names.looks_like_staff(name):
        raise ValidationError(_("That name could be taken for the site’s staff. Choose another."))
    if other := _look_alike(name, owner):
        raise NameTaken(_("That name looks too much like %(name)s.") % {"name": other}, name)


def suggest(name: str) -> str:
    """The name with the lowest number after it that is free, such as Maria 2."""
    stem = re.sub(r" \d+$", "", name)
    if names.looks_like_staff(f"{stem} 2"):
        stem = _("Player")
    numbers = count(2)
    while True:
        batch = [_numbered(stem, next(numbers)) for _each in range(NUMBERS_AT_A_TIME)]
        taken = set(User.objects.filter(name_key__in=map(names.fold, batch)).values_list("name_key", flat=True))
        for numbered in batch:
            if names.fold(numbered) not in taken and not User.named(numbered) and not _look_alike(numbered, None):
                return numbered


def _was_taken_away(name: str, owner: User) -> bool:
    barred = owner.former_names.filter(barred=True)
    return any(names.letter_keys(former.name) & names.letter_keys(name) for former in barred)


def _numbered(stem: str, number: int) -> str:
    return f"{stem[: MAX_USERNAME_LENGTH - len(str(number)) - 1].rstrip()} {number}"


def _look_alike(name: str, owner: User | None) -> str | None:
    keys, owner_id = names.look_keys(name), owner.pk if owner else 0
    current = User.objects.filter(look_key__in=keys).exclude(pk=owner_id).values_list("username", flat=True)
    former = FormerName.objects.filter(look_key__in=keys).exclude(user=owner_id).values_list("name", flat=True)
    return next(
        (other for other in (*sorted(names.RESERVED), *current, *former) if names.look_alike(name, other)), None
    )


def new_account(name: str, **fields: object) -> User:
    """Raises ValidationError for a name that cannot be had."""
    name = names.tidy(name)
    validate(name)
    try:
        with transaction.atomic():
            user = User.objects.create_user(name, name_only=True, **fields)  # type: ignore[arg-type]
    except IntegrityError:
        validate(name)  # someone took it just now, and this says so
        raise
    KeptMute.pass_on(user, name)
    return user
