from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.timesince import timeuntil
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from games.rules import Card
from games.timing.limits import DAY, HOUR

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class HouseRule(NamedTuple):
    name: "StrOrPromise"
    summary: "StrOrPromise"
    cards: list[Card]  # to picture it


HOUSE_RULES = {
    "slap": HouseRule(_("Slap"), _("On a 9 everyone slaps the pile. The last one draws a card."), ["yellow-9"]),
    "silence": HouseRule(_("Silence"), _("While a 7 is on top, every chat message costs a card."), ["green-7"]),
    "swap": HouseRule(_("Swap"), _("Whoever plays a 0 may swap hands with anyone."), ["blue-0"]),
    "cut": HouseRule(_("Cut"), _("Hold the very card that was just played? Play it out of turn."), ["red-6", "red-6"]),
    "pairs": HouseRule(_("Pairs"), _("Two identical cards can go down in one move."), ["yellow-3", "yellow-3"]),
    "stack": HouseRule(
        _("Stacking"), _("Answer a +2 with a +2, and the next player owes it all."), ["blue-draw2", "red-draw2"]
    ),
}
# These are off by default.
MORE_RULES = {
    "free_draw": HouseRule(
        _("Free draw"), _("You may draw even if you can play, and may keep the card that you drew."), []
    ),
    "draw_until": HouseRule(
        _("Draw until it fits"), _("Keep drawing until a card fits. With many players, use two decks."), []
    ),
    "penalty_skips": HouseRule(_("Penalties skip"), _("Whoever draws for a +2 or a +4 loses their turn."), []),
    "black_on_black": HouseRule(_("Black on black"), _("A black card can go on a black card."), []),
    "stack_draw4": HouseRule(_("Stacking a +4"), _("A wild +4 answers any debt, and adds four to it."), []),
    "challenge": HouseRule(
        _("Challenging a +4"),
        _("A +4 is a bluff if its player held the colour. Challenge it, and a bluffer draws 4; otherwise you draw 6."),
        [],
    ),
    "first_card_acts": HouseRule(
        _("The first card acts"), _("A skip, a reverse or a +2 that is turned up first has its effect."), []
    ),
    "last_card_draws": HouseRule(
        _("The last card draws"), _("A winning +2 or +4 is still drawn, and adds to the points."), []
    ),
    "reverse_skips": HouseRule(_("A reverse skips"), _("With two players, whoever plays a reverse plays again."), []),
    "number_finish": HouseRule(_("Finish on a number"), _("Your last card must be a number."), []),
}
PRESET_NAMES = {"brazilian": _("Brazilian rules"), "classic": _("Classic rules")}


def all_rules() -> dict[str, HouseRule]:
    return HOUSE_RULES | MORE_RULES


def duration(seconds: float) -> str:
    """In the largest unit that divides it."""
    if seconds and seconds % DAY == 0:
        count = int(seconds // DAY)
        return ngettext("%(count)s day", "%(count)s days", count) % {"count": count}
    if seconds and seconds % HOUR == 0:
        count = int(seconds // HOUR)
        return ngettext("%(count)s hour", "%(count)s hours", count) % {"count": count}
    if seconds and seconds % 60 == 0:
        return f"{seconds // 60:.0f} min"
    return f"{seconds:g} s"


def day_and_time(at: datetime) -> str:
    """In the reader's time zone, which it names."""
    # Translators: a date, in Django's format characters.
    shown = date_format(timezone.localtime(at), str(_("l, j F, H:i")))
    if translation.get_language() == "pt-br":
        shown = shown.capitalize()  # Django's catalog gives months a capital, which Portuguese does not
    return f"{shown} ({timezone.get_current_timezone_name()})"


def time_left(until: datetime) -> str:
    """To the nearest minute and in two units. Django rounds down, which makes a fresh 3 days read as 2."""
    now = timezone.now()
    minutes = max(1, round((until - now) / timedelta(minutes=1)))
    return timeuntil(now + timedelta(minutes=minutes), now)
