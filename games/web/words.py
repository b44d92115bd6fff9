"""A table's rules, clocks and series, in the reader's language."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.text import get_text_list
from django.utils.timesince import timeuntil
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.accounts.time_zones import zone_in_words
from games.engine.deciding.teams import in_teams
from games.engine.rules import Card, Options
from games.engine.timing import DAY, HOUR

PRESET_NAMES = {"brazilian": _("Brazilian rules"), "classic": _("Classic rules")}

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class HouseRule(NamedTuple):
    name: "StrOrPromise"
    summary: "StrOrPromise"
    cards: list[Card]  # to picture it


class SettingWords(NamedTuple):
    label: "StrOrPromise"
    help_text: "StrOrPromise" = ""
    choices: "dict[Any, StrOrPromise] | None" = None  # a switch has none


# The form offers these of a table's settings as they are declared. It has fields of its own for the others.
PLAIN_SETTINGS = {
    "public": SettingWords(
        _("Public table"), _("Anyone on the site can sit down or watch. Otherwise, only those with your link.")
    ),
    "start_when_full": SettingWords(_("Start as soon as the table is full")),
}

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
        shown = shown.lower()  # Django's catalog gives days and months a capital, which Portuguese does not
    return f"{shown} ({zone_in_words()})"


def time_left(until: datetime) -> str:
    """To the nearest minute and in two units. Django rounds down, which makes a fresh 3 days read as 2."""
    now = timezone.now()
    minutes = max(1, round((until - now) / timedelta(minutes=1)))
    return timeuntil(now + timedelta(minutes=minutes), now)


def goal_in_words(goal: dict[str, int]) -> str:
    if count := goal.get("wins"):
        return ngettext("Series to %(count)s win", "Series to %(count)s wins", count) % {"count": count}
    count = goal["points"]
    return ngettext("Series to %(count)s point", "Series to %(count)s points", count) % {"count": count}


def listed(names: list[Any]) -> str:
    """Such as "Ana and Bia"."""
    return str(get_text_list(names, gettext("and")))


def names_of(players: Iterable[Any]) -> str:
    return listed([player.name for player in players])


def teams_in_words(game: Any) -> str:
    teams = game.options.teams
    if game.settings.is_in_pairs:
        return gettext("In pairs")
    return gettext("%(count)s teams") % {"count": teams} if teams else ""


def company_in_words(me: Any, players: Sequence[Any], options: Options) -> str:
    """Such as "with Bia, against Caio and Duda"."""
    partners = [player for player in players if options.are_partners(me.seat, player.seat)]
    rivals = [player for player in players if player not in (me, *partners)]
    values = {"partners": names_of(partners), "rivals": names_of(rivals)}
    return gettext("with %(partners)s, against %(rivals)s") % values


def series_won_in_words(players: Sequence[Any]) -> str:
    winners = [player for player in players if player.won_series]
    sentence = ngettext("%(name)s won the series!", "%(name)s won the series!", len(winners))
    return sentence % {"name": names_of(winners)} if winners else ""


def series_in_words(game: Any, seated: Sequence[Any] = ()) -> str:
    """One game's line of the score sheet, with the winner or the leader first."""
    players = seated or list(game.players.all())
    teams = [team for team in in_teams(players, game.options.teams) if team]  # one may be empty before the deal
    teams.sort(key=lambda team: (not any(player.won_series for player in team), -team[0].score))
    scores = ", ".join(f"{names_of(team)} {team[0].score}" for team in teams)
    values = {"series": goal_in_words(game.series), "number": game.series_number, "scores": scores}
    line = gettext("%(series)s, game %(number)s: %(scores)s.") % values
    return f"{line} {series_won_in_words(players)}".rstrip()
