"""A game does not know that it has a round. So a group catches up with its games, before it is read and by a worker."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.groups import access
from games.groups.models import Group, Round, RoundTable, Score, Season
from games.groups.services import members, seasons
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
        | Exists(seasons.uncounted(Game.objects.filter(round_table__counted=False, group__closed_at=None, **mine)))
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
    while _follow_series(group):
        pass
    season = group.seasons.filter(ended_at=None).first()
    ended = Game.objects.filter(round_table__group=group, round_table__counted=False, status__in=Game.OVER)
    # Read first, so that a game which ends meanwhile is not put away without its scores.
    settled = list(ended.filter(next_game_at=None).exclude(_unfollowed()).only("pk").prefetch_related("players"))
    seasons.strike_annulled(group)
    if season and season.ends_at and season.ends_at <= now:
        seasons.count(season, ended.filter(ended_at__lt=season.ends_at))
        seasons.end(group, season, season.ends_at)
        seasons.announce(group, season)
        season = group.seasons.latest()
    if season:  # a closed group has none
        seasons.count(season, ended)
    _put_away(group, settled)
    _end_rounds(group, now)
    members.find_an_organiser(group)


def _unfollowed() -> Q:
    return Q(~Exists(RoundTable.objects.filter(game=OuterRef("next_game_id"))), next_game_id__isnull=False)


def _follow_series(group: Group) -> bool:
    """A series' next game joins the round. Says whether any did, since that may have a next of its own."""
    games = Game.objects.filter(_unfollowed(), round_table__group=group, round_table__counted=False)
    following = [
        RoundTable(group=group, round_id=round_id, people=[], game_id=game_id)
        for round_id, game_id in games.values_list("round_table__round", "next_game_id")
    ]
    return bool(RoundTable.objects.bulk_create(following))


def _put_away(group: Group, games: list[Game]) -> None:
    away = [player.user_id for game in games for player in game.players.all() if player.away and player.user_id]
    group.members.filter(user__in=away).update(was_away=True)
    group.tables.filter(game__in=games).update(counted=True)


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
