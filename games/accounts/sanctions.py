"""Mutes and bans, in words."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.accounts.models import FOR_GOOD, User
from games.accounts.time_zones import zone_in_words


def until(end: datetime | None, reader: User | None = None) -> str:
    """How long a mute or a ban lasts. A socket and a login page have no time zone, so they name their reader."""
    if end is None or end >= FOR_GOOD:
        return _("for good")
    with timezone.override((reader and reader.time_zone) or timezone.get_current_timezone()):
        # Translators: a date, in Django's format characters.
        shown = date_format(timezone.localtime(end), _("Y-m-d H:i"))
        return _("until %(time)s") % {"time": f"{shown} ({zone_in_words()})"}


def ban_message(user: User) -> str:
    reason = user.banners.filter(kind="banned").values_list("reason", flat=True).last() or ""
    words = {"until": until(user.banned_until, user), "reason": reason}
    return _("This account is banned %(until)s. %(reason)s") % words


def in_force(user: User) -> list[str]:
    """Those in force."""
    found = []
    if user.is_banned:
        found.append(_("Banned %(until)s") % {"until": until(user.banned_until)})
    if user.is_muted:
        found.append(_("Muted %(until)s") % {"until": until(user.muted_until)})
    return found
