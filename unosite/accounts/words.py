from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from unosite.accounts.models import FOR_GOOD, User


def until(end: datetime | None) -> str:
    """How long a mute or a ban lasts."""
    if end is None or end >= FOR_GOOD:
        return _("for good")
    return _("until %(time)s") % {"time": date_format(timezone.localtime(end), "Y-m-d H:i (T)")}


def sanctions(user: User) -> list[str]:
    """Those in force."""
    found = []
    if user.is_banned:
        found.append(_("Banned %(until)s") % {"until": until(user.banned_until)})
    if user.is_muted:
        found.append(_("Muted %(until)s") % {"until": until(user.muted_until)})
    return found
