"""What has happened in a group: deals, results and champions. It is read from what is stored, so nothing tells it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.accounts.models import User
from games.chat_apps.messages import Section
from games.groups.models import Group, Season
from games.groups.services import seasons
from games.models import Game
from games.tournaments.board import Board
from games.tournaments.models import Table, Tournament
from games.web.words import listed, names_of


class News(NamedTuple):
    key: str  # the same each time that it is read
    section: Section


def news_of(group: Group, since: datetime) -> Iterator[News]:
    """In the order in which one leads to the next."""
    for game in results_of(group, since).reverse():
        yield News(f"game {game.pk}", Section("", [f"🏁 {result_in_words(game)}"]))
    yield from champions(group, since, AnonymousUser())
    for dealt in group.rounds.filter(dealt_at__gte=since).order_by("pk"):
        tables = [table for table in dealt.tables.order_by("pk") if table.people]
        seated = [[table.people[at :: table.teams or 1] for at in range(table.teams or 1)] for table in tables]
        yield News(f"round {dealt.pk}", _deal(str(dealt), seated))
    for tournament in group.tournaments.filter(status=Tournament.Status.RUNNING):
        if tournament.contests().filter(Q(game=None) | Q(game__started_at__gte=since), settled=False).exists():
            yield News(f"tournament {tournament.pk} {tournament.round}", _tournament_deal(tournament))


def results_of(group: Group, since: datetime) -> QuerySet[Game]:
    """Of the games that count for a season or a tournament, the latest first."""
    counts = Q(round_table__isnull=False) | Q(stage__in=Table.CONTESTS)
    games = group.games.filter(counts, status=Game.Status.FINISHED, annulled=False, ended_at__gte=since)
    return games.defer("snapshot").prefetch_related("players").order_by("-ended_at", "-pk")


def result_in_words(game: Game) -> str:
    players = sorted(game.players.all(), key=lambda player: player.place or 0)
    winners = list(filter(game.was_won_by, players))
    others = [player for player in players if player not in winners]
    sentence = ngettext("%(name)s beat %(others)s.", "%(name)s beat %(others)s.", len(winners))
    return sentence % {"name": names_of(winners), "others": names_of(others)}


def _ended_seasons(group: Group, since: datetime) -> QuerySet[Season]:
    """One that has a knock-out ends with that."""
    ended = group.seasons.alias(decided_at=Coalesce("tournament__ended_at", "ended_at"))
    return ended.filter(decided_at__gte=since).order_by("pk")


def champions(group: Group, since: datetime, reader: Any) -> Iterator[News]:
    titles = [
        (f"season {season.pk} {season.knockout_winner}", season, seasons.champions(season))
        for season in _ended_seasons(group, since)
    ]
    won = group.tournaments.filter(status=Tournament.Status.FINISHED, season=None, ended_at__gte=since)
    cups = [
        (f"cup {each.pk} {each.ended_at}", each.name_for(reader), [one.name for one in Board(each).champions])
        for each in won
    ]
    for key, title, names in (*titles, *cups):
        if names:
            line = _("%(season)s goes to %(names)s.") % {"season": title, "names": listed(names)}
            yield News(key, Section("", [f"🏆 {line}"]))


def _tournament_deal(tournament: Tournament) -> Section:
    latest = Board(tournament).rounds[-1]
    seated = [table.row.sides if tournament.in_pairs else [table.row.people] for table in latest.contests]
    heading, tables = _deal(f"{tournament} · {latest.title}", seated)
    byes = [_("On to the next round with a bye: %(names)s.") % {"names": line.name} for line in latest.byes]
    return Section(heading, [*tables, *byes])


def _deal(title: str, tables: list[list[list[int]]]) -> Section:
    """Each table is the people of each of its teams, or with no teams one list of them all."""
    names = User.names_of([person for table in tables for team in table for person in team])
    teams = [[listed(sorted(names[person] for person in team)) for team in table if team] for table in tables]
    heading = "🃏 " + _("%(round)s is dealt") % {"round": title}
    return Section(heading, ["• " + " \N{MULTIPLICATION SIGN} ".join(sorted(table)) for table in teams])
