"""The knock-out in which a season ends."""

from django.db.models import QuerySet
from django.utils import timezone

from games.engine.rules import MIN_PLAYERS
from games.groups import access as groups
from games.groups.models import Season
from games.groups.services import seasons
from games.tournaments.models import Entrant
from games.tournaments.schemas import NewTournament
from games.tournaments.services import news, organising, progress


def awaited() -> QuerySet[Season]:
    return Season.objects.filter(knockout__gt=0, knockout_winner=None, ended_at__isnull=False, tournament=None)


def open_for(season: Season) -> None:
    """Its best are checked in. Over days it starts at once, and a live one when an organiser has them together."""
    with groups.changing(season.group_id) as group:
        if not awaited().contains(season):
            return
        totals = season.totals.filter(user__in=group.members.able().values("user"))
        best = seasons.best_of(totals, season.knockout)
        if group.closed_at or len(best) < MIN_PLAYERS:
            seasons.decide(group, season, None)
            return
        now, table = timezone.now(), group.new_table.with_teams(0)
        tournament = organising.create(group, NewTournament(), table, now, season=season, qualified=best)
        Entrant.objects.bulk_create(Entrant(tournament=tournament, user_id=each, side=each) for each in best)
        if tournament.is_live:
            organisers = group.members.filter(is_organiser=True).values_list("user", flat=True)
            news.check_in_open(tournament, {*best, *organisers})
        else:
            organising.begin(tournament, now)
    progress.catch_up(tournament.pk)
