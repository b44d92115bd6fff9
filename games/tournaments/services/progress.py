"""A tournament runs by catching up with its games, which know nothing of it.

`behind` finds those that have something to do. A worker asks it every 2 s, and so does each read. Every step is taken
from what is stored and commits by itself, so any number of processes may take them, and any may die between two.
"""

from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from games.groups.services import seasons
from games.infra.threads import giving_way
from games.models import Game
from games.tournaments import access
from games.tournaments.models import Table, Tournament
from games.tournaments.services import news, rounds
from games.tournaments.services.in_step import OUT_OF_STEP, bring_in_step

WAITS_FOR_AN_ORGANISER = timedelta(days=14)
MAX_STEPS = 10  # in one go. A worker takes any more

_ENDED = Q(settled=False, deal_at=None) & (Q(game=None) | Q(game__status__in=Game.OVER))
_ANNULLED = Q(settled=True, game__annulled=True, stage__in=Table.CONTESTS, round=F("tournament__round")) & ~Q(
    tournament__status=Tournament.Status.CANCELLED
)


def _waiting_for_the_lock(now: datetime) -> QuerySet[Tournament]:
    tables = Table.objects.filter(tournament=OuterRef("pk"))
    due = Q(next_round_at__lte=now) | Q(expires_at__lte=now) | Q(group__closed_at__isnull=False)
    return Tournament.objects.filter(due | Exists(tables.filter(_ENDED)), ended_at=None)


def _with_games_to_see_to(now: datetime) -> QuerySet[Table]:
    return Table.objects.filter(OUT_OF_STEP | Q(settled=False, deal_at__lte=now, tournament__paused=False))


def behind(now: datetime) -> set[int]:
    """The ids of the tournaments for which `catch_up` may have something to do."""
    tables = (_with_games_to_see_to(now), Table.objects.filter(_ANNULLED))
    found = {key for each in tables for key in each.values_list("tournament", flat=True)}
    return found | set(_waiting_for_the_lock(now).values_list("pk", flat=True))


def catch_up(tournament_id: int, at: datetime | None = None) -> None:
    """`at` is an imagined time, as in the demo."""
    for _ in range(MAX_STEPS):
        now, tables = at or timezone.now(), Table.objects.filter(tournament=tournament_id)
        if _with_games_to_see_to(now).filter(tournament=tournament_id).exists():
            tournament = Tournament.objects.select_related("group").get(pk=tournament_id)
            if not tournament.paused:
                rounds.deal_due(tournament, now, at=at)
            for table in giving_way(list(tables.filter(OUT_OF_STEP).select_related("game"))):
                bring_in_step(table, at)
        if not (_waiting_for_the_lock(now).filter(pk=tournament_id).exists() or tables.filter(_ANNULLED).exists()):
            return
        with access.changing(Tournament.objects.get(pk=tournament_id)) as tournament:
            _step(tournament, now)


def _step(tournament: Tournament, now: datetime) -> None:
    _play_annulled_again(tournament, now)
    if tournament.is_over:
        return
    if ended := list(tournament.tables.filter(_ENDED).select_related("game").prefetch_related("game__players")):
        rounds.settle(tournament, ended, now)
        _play_annulled_again(tournament, now)
        end_round_if_played(tournament, now)
    if tournament.is_over:
        return
    if tournament.group.closed_at or (tournament.expires_at and tournament.expires_at <= now):
        cancel(tournament, now)
    elif tournament.next_round_at and tournament.next_round_at <= now:
        end_round_if_played(tournament, now)  # someone may have gone during the break
        if not tournament.is_over:
            rounds.seat_next(tournament, now)


def end_round_if_played(tournament: Tournament, now: datetime) -> None:
    """Under its lock. Then comes a break, or the end."""
    if tournament.contests().filter(settled=False).exists():
        return
    rounds.withdraw_the_unable(tournament)
    sides = tournament.entrants.still_in().sides()
    if not sides:
        cancel(tournament, now)
    elif len(sides) == 1:
        _crown(tournament, sides[0], now)
    elif not (tournament.paused or tournament.next_round_at):
        tournament.next_round_at = now + timedelta(seconds=tournament.break_seconds)
        tournament.save()
        news.redraw(tournament)


def _crown(tournament: Tournament, champions: list[int], now: datetime) -> None:
    """Games for fun are played to their end."""
    tournament.entrants.still_in().update(place=1)
    _end(tournament, Tournament.Status.FINISHED, now)
    if tournament.season:
        seasons.decide(tournament.group, tournament.season, champions[0])
    else:
        news.won(tournament, champions)


def cancel(tournament: Tournament, now: datetime, by: int | None = None) -> None:
    """Under its lock. Its games are then abandoned."""
    _end(tournament, Tournament.Status.CANCELLED, now)
    news.cancelled(tournament, by)
    if tournament.season:
        seasons.decide(tournament.group, tournament.season, None)


def _end(tournament: Tournament, status: Tournament.Status, now: datetime) -> None:
    tournament.status, tournament.ended_at = status, now
    tournament.paused, tournament.next_round_at, tournament.expires_at = False, None, None
    tournament.save()
    unsettled = tournament.tables.filter(settled=False)
    unsettled.exclude(deal_at=None).update(deal_at=None, settled=True)
    (unsettled.filter(_ENDED) if status == Tournament.Status.CANCELLED else unsettled).update(settled=True)
    news.check_in_closed(tournament)
    news.redraw(tournament)


def pause(tournament: Tournament, now: datetime) -> None:
    """Under its lock. Its games are then paused too."""
    tournament.paused, tournament.next_round_at, tournament.expires_at = True, None, now + WAITS_FOR_AN_ORGANISER
    tournament.save()


def _play_annulled_again(tournament: Tournament, now: datetime) -> None:
    """Until the next round is seated. After a final its players may be long gone, so that waits for an organiser."""
    if not (tables := list(tournament.tables.filter(_ANNULLED))):
        return
    people = [person for table in tables for person in table.people]
    tournament.entrants.filter(user__in=people, left=False).update(place=None, out_in=None)
    again_at = now + timedelta(seconds=tournament.break_seconds)
    Table.objects.filter(pk__in=[table.pk for table in tables]).update(settled=False, ranking=[], deal_at=again_at)
    tournament.next_round_at = None
    if tournament.status == Tournament.Status.FINISHED:
        tournament.entrants.filter(place=1).update(place=None)
        tournament.status, tournament.ended_at = Tournament.Status.RUNNING, None
        pause(tournament, now)
        if tournament.season:
            tournament.season.knockout_winner = None
            tournament.season.save(update_fields=["knockout_winner"])
        news.final_annulled(tournament)
    tournament.save()
    news.redraw(tournament)
