"""The time zones that a player can have, and what people call them."""

import zoneinfo
from functools import cache

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

# The time zone database spells them without their accents.
ACCENTED = {
    "Araguaina": "Araguaína",
    "Belem": "Belém",
    "Cuiaba": "Cuiabá",
    "Eirunepe": "Eirunepé",
    "Maceio": "Maceió",
    "Santarem": "Santarém",
    "Sao_Paulo": "São Paulo",
}
# Where people name the time after another place, or have their own word for this one.
KNOWN_AS = {
    "Sao_Paulo": "Brasília",
    "Bahia": "Salvador",
    "Lisbon": _("Lisbon"),
    "London": _("London"),
    "New_York": _("New York"),
    "Tokyo": _("Tokyo"),
}


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def spelt_out(zone: str) -> str:
    return "/".join(ACCENTED.get(part, part.replace("_", " ")) for part in zone.split("/"))


def zone_in_words(zone: str | None = None) -> str:
    """By its city. One that has none, such as UTC, keeps its name. With no `zone` it is the reader's."""
    area, _slash, place = (zone or timezone.get_current_timezone_name()).rpartition("/")
    if area in ("", "Etc"):
        return place
    return gettext("%(city)s time") % {"city": KNOWN_AS.get(place) or spelt_out(place)}
