"""A game does not know that it has a round. So a group catches up with its games, before it is read and by a worker."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.groups import access, members, seasons
from games.groups.models import Group, Round, RoundTable, Score, Season
from games.models import Game

BETWEEN_ROUNDS = {"live": timedelta(minutes=1), "days": timedelta()}  # time to see the result, and to sit out


def behind(now: datetime) -> QuerySet[Group]:
    """The groups for which `catch_up` has something to do."""
    mine = {"group": OuterRef("pk")}
    uncounted = RoundTable.objects.filter(counted=False)
    annulled = Game.objects.filter(Exists(Score.objects.filter(game=OuterRef("pk"))), annulled=True, **mine)
    lasting = members.lasting().filter(**mine)
    return Group.objects.filter(
        Exists(uncounted.filter(game__status__in=Game.OVER, game__next_game_at=None, **mine))
        | Exists(annulled)
        | Exists(Round.objects.filter(~Exists(uncounted.filter(round=OuterRef("pk"))), ended_at=None, **mine))
        | Exists(Season.objects.filter(ended_at=None, ends_at__lte=now, **mine))
        | Q(~Exists(lasting.filter(is_organiser=True)), Exists(lasting))
    )


def catch_up_if_behind(group_id: int, now: datetime | None = None) -> bool:
    now = now or timezone.now()
    if not behind(now).filter(pk=group_id).exists():
        return False
    with access.changing(group_id) as group:
        catch_up(group, now)
    return True


def catch_up(group: Group, now: datetime) -> None:
    """Under the group's lock."""
    season = group.seasons.filter(ended_at=None, ends_at__lte=now).first()
    if season and season.ends_at:
        seasons.end(group, season, season.ends_at)
    while _count_ended_games(group):
        pass
    seasons.strike_annulled(group)
    if season:
        seasons.announce(group, season)
    _end_rounds(group, now)
    members.find_an_organiser(group)


def _count_ended_games(group: Group) -> bool:
    """Says whether a series has gone on from any. Its next game then joins the round, and may have ended too."""
    ended = Game.objects.filter(round_table__group=group, round_table__counted=False, status__in=Game.OVER)
    games = list(
        ended.filter(next_game_at=None).select_related("round_table").defer("snapshot").prefetch_related("players")
    )
    if not games:
        return False
    seasons.count(group, games)
    away = [player.user_id for game in games for player in game.players.all() if player.away and player.user_id]
    group.members.filter(user__in=away).update(was_away=True)
    group.tables.filter(game__in=games).update(counted=True)
    following = [
        RoundTable(group=group, round_id=game.round_table.round_id, people=[], game_id=game.next_game_id)
        for game in games
        if game.next_game_id
    ]
    return bool(RoundTable.objects.bulk_create(following))


def _end_rounds(group: Group, now: datetime) -> None:
    running = group.rounds.filter(ended_at=None)
    ended = running.exclude(pk__in=group.tables.filter(counted=False).values("round")).update(ended_at=now)
    if ended:
        go_on_dealing(group, now, has_just_ended=True)


def go_on_dealing(group: Group, now: datetime, *, has_just_ended: bool = False) -> None:
    """Works out when it next deals by itself. Live, that is only just after a round, while its players are there."""
    pace, rounds = group.new_table.pace, group.rounds.all()
    is_between_rounds = rounds.exists() and not rounds.filter(ended_at=None).exists()
    deals = group.auto_deal and is_between_rounds and not (group.closed_at or group.round_at)
    if not deals:
        group.auto_deal_at = None
    elif has_just_ended or pace == "days":
        group.auto_deal_at = now + BETWEEN_ROUNDS[pace]
    group.save(update_fields=["auto_deal_at"])
