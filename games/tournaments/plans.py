"""What a tournament will be like, in plain words. `docs/tournaments.md` says how the lengths were measured."""

import math
from datetime import timedelta
from statistics import median

from django.db.models import Count, Exists, F, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.engine.rules.options import A_PAIR
from games.engine.simulation import BY_SEATS
from games.engine.timing import DAY, HOUR
from games.models import Game, LoggedMove, Player
from games.tournaments.models import Tournament

GAMES_MEASURED, ENOUGH_GAMES = 100, 10
MINUTE = 60


def turns(players: int) -> float:
    """In a game of that many, on average."""
    return 37 + 4.2 * players


def slowest_of(tables: int, players: int) -> float:
    """How many times as long as the average game. Games of few players vary the most."""
    return 1 + (0.25 + 0.6 / players) * math.log(tables)


# Until the site has games of its own to go by. Over days, half of the people are taken to let the site play for them.
USUAL_TURN_SECONDS = {"live": 10, "days": (BY_SEATS[4].with_plans + BY_SEATS[4].without_plans) / 2 * DAY / turns(4)}


def turn_seconds(pace: str) -> float:
    """As people have lately played at this site's private tables, with no bot and no resignation."""
    with_a_bot = Player.objects.filter(game=OuterRef("pk")).exclude(bot="")
    resigned = LoggedMove.objects.filter(game=OuterRef("pk"), body__do="resign")
    latest = Game.objects.filter(status=Game.Status.FINISHED, public=False).order_by("-pk")[:GAMES_MEASURED]
    games = Game.objects.filter(~Exists(with_a_bot), ~Exists(resigned), pk__in=latest, pace=pace)
    games = games.filter(position__isnull=True)  # and not a lesson's few cards
    rows = games.annotate(length=F("ended_at") - F("started_at"), size=Count("players")).values_list("length", "size")
    measured = [length.total_seconds() / turns(size) for length, size in rows]
    return median(measured) if len(measured) >= ENOUGH_GAMES else USUAL_TURN_SECONDS[pace]


def length(tournament: Tournament, rounds: list[list[int]]) -> timedelta:
    side = A_PAIR if tournament.in_pairs else 1
    all_turns = sum(turns(side * max(sizes)) * slowest_of(len(sizes), side * max(sizes)) for sizes in rounds)
    a_turn = tournament.seconds_a_turn
    return timedelta(seconds=all_turns * a_turn + tournament.break_seconds * (len(rounds) - 1))


def in_words(tournament: Tournament, people: int) -> str:
    """Such as "14 people: 3 tables, the best 2 go on, about 25 minutes." It is empty while they are too few."""
    rounds = tournament.shape.rounds(math.ceil(people / A_PAIR) if tournament.in_pairs else people)
    if not rounds:
        return ""
    values = {
        "people": people,
        "time": _about(length(tournament, rounds)),
        "rule": rule_in_words(tournament, rounds[0]),
    }
    if len(rounds) == 1:
        return _("%(people)s people: one table, and its winner is the champion, %(time)s.") % values
    tables = ngettext("%(count)s table", "%(count)s tables", len(rounds[0])) % {"count": len(rounds[0])}
    return _("%(people)s people: %(tables)s, %(rule)s, %(time)s.") % {**values, "tables": tables}


def rule_in_words(tournament: Tournament, sizes: list[int]) -> str:
    if tournament.in_pairs:
        return _("the winning pair goes on")
    count = tournament.shape.going_on(max(sizes))
    return _("the winner goes on") if count == 1 else _("the best %(count)s go on") % {"count": count}


def _about(length: timedelta) -> str:
    seconds = length.total_seconds()
    if seconds < 2 * HOUR:
        return _("about %(count)s minutes") % {"count": max(5, 5 * round(seconds / MINUTE / 5))}
    if seconds < 2 * DAY:
        return _("about %(count)s hours") % {"count": round(seconds / HOUR)}
    return _("about %(count)s days") % {"count": round(seconds / DAY)}
