"""A table's or a group's name reaches other players as a message does, so it is held to what a message is."""

import hashlib

from django.utils.translation import gettext as _

from games.accounts import names
from games.accounts.models import User
from games.accounts.sanctions import until
from games.accounts.site_settings import SiteSettings
from games.engine.refusals import Code, Refused
from games.models import RemovedName
from games.tables.chat import strictest


def may_type(user: User, chat_limit: str = "free") -> bool:
    """`chat_limit` is a table's, which has its group's in it."""
    return not user.is_muted and _chat_allows(user, chat_limit)


def _chat_allows(user: User, chat_limit: str) -> bool:
    return strictest(SiteSettings.current().chat_mode, chat_limit) == "free" or user.moderates


def for_a_new_one(user: User, name: str | None) -> str:
    """Where chat is not free, the table or the group is still made, under the name that the site makes for it."""
    if not name or not _chat_allows(user, "free"):
        return ""
    check(user, name)
    return name


def check(user: User, name: str | None, was: str | None = None, chat_limit: str = "free") -> None:
    """One that it already had may stay, and anyone may take a name off."""
    if not name or name == was:
        return
    if user.is_muted:
        raise Refused(Code.MUTED, until=until(user.muted_until, user))
    if not _chat_allows(user, chat_limit):
        raise Refused(Code.PHRASES_ONLY, _("Chat is not free here, so only a moderator can type a name."))
    if word := SiteSettings.current().word_list.found_in_name(name):
        raise Refused(Code.BARRED_WORD, word=word)
    if _was_removed(name) and not user.moderates:
        raise Refused(Code.BAD_NAME, cause=_("A moderator has removed it."))


def if_still_good(name: str | None, named_by: int | None) -> str:
    """For a name that goes on reaching new people, as in a rematch or a round: it stays if it could be typed now."""
    author = User.objects.filter(pk=named_by).first() if name and named_by else None
    if not name or (not may_type(author) if author else SiteSettings.current().chat_mode != "free"):
        return ""
    return "" if _was_removed(name) or SiteSettings.current().word_list.found_in_name(name) else name


def remove(name: str) -> None:
    if name:
        RemovedName.objects.bulk_create(map(RemovedName, _digests(name)), ignore_conflicts=True)


def _was_removed(name: str) -> bool:
    return RemovedName.objects.filter(pk__in=_digests(name)).exists()


def _digests(name: str) -> list[str]:
    return [hashlib.sha256(key.encode()).hexdigest() for key in names.letter_keys(name)]
