"""Points, standings and champions, and catching up with a group's games.

A game counts in the season in which it ends, so an ended season stands still. A game does not know that it has a round,
so a group catches up with its games before it is read, and by a worker.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from operator import itemgetter
from typing import Any

from django.conf import settings
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.groups import access
from games.groups.models import Group, Round, RoundTable, Score, Season, Total
from games.groups.schemas import Climb, Line
from games.groups.services import members
from games.infra.sql import built_once
from games.models import Game, LoggedMove, Player
from games.notifications import outbox
from games.notifications.base import NAMES, Words
from games.notifications.kinds import SeasonEnded

FOR_A_WIN = 10
GAMES_IN_THE_FORM = 5

BETWEEN_ROUNDS = {"live": timedelta(minutes=1), "days": timedelta()}  # time to see the result, and to sit out


def points_of(game: Game, resigned: Collection[int]) -> list[int]:
    """By seat."""
    players, options = game.players.all(), game.options

    def points(player: Player) -> int:
        if player.away or player.seat in resigned:
            return 0
        if game.was_won_by(player):
            return FOR_A_WIN
        rivals = (other for other in players if not options.are_partners(player.seat, other.seat))
        return sum((rival.place or 0) > (player.place or 0) for rival in rivals)

    return list(map(points, players))


def count(season: Season, games: QuerySet[Game]) -> None:
    """Enters those that are finished and have no scores yet."""
    new = list(uncounted(games).order_by("ended_at", "pk").defer("snapshot").prefetch_related("players"))
    resigned, scores = defaultdict(set), list[Score]()
    for game_id, seat in LoggedMove.objects.filter(game__in=new, body__do="resign").values_list("game", "seat"):
        resigned[game_id].add(seat or 0)
    for game in new:
        scores += (
            Score(season=season, game=game, user_id=player.person, points=points, won=game.was_won_by(player))
            for player, points in zip(game.players.all(), points_of(game, resigned[game.pk]), strict=True)
            if not player.bot
        )
    _add_up(Score.objects.bulk_create(scores))


def uncounted(games: QuerySet[Game]) -> QuerySet[Game]:
    scored = Exists(Score.objects.filter(game=OuterRef("pk")))
    return games.filter(~scored, status=Game.Status.FINISHED, annulled=False)


def strike_annulled(group: Group) -> None:
    scores = list(Score.objects.filter(game__group=group, game__annulled=True))
    Score.objects.filter(pk__in=[score.pk for score in scores]).delete()
    _add_up(scores)


def _add_up(changed: list[Score]) -> None:
    """Afresh, for the people and the seasons of those scores."""
    if not changed:
        return
    whose = {"season__in": {score.season_id for score in changed}, "user__in": {score.user_id for score in changed}}
    found: dict[tuple[int, int], list[tuple[int, bool]]] = defaultdict(list)
    scores = Score.objects.filter(**whose).order_by("game__ended_at", "game")
    for season_id, user_id, points, won in scores.values_list("season", "user", "points", "won"):
        found[season_id, user_id].append((points, won))
    Total.objects.filter(**whose).delete()
    Total.objects.bulk_create(
        Total(
            season_id=season_id,
            user_id=user_id,
            points=sum(points for points, _won in games),
            games=len(games),
            wins=sum(won for _points, won in games),
            form=[points for points, _won in games[-GAMES_IN_THE_FORM:]],
        )
        for (season_id, user_id), games in found.items()
    )


def standings(season: Season) -> list[Line]:
    """By points, then wins, then fewer games. A running season then lists, with no rank, who has yet to play in it."""
    rows = season.totals.values_list("user__username", "points", "games", "wins", "form")
    lines = [
        Line(rank=None, name=name or settings.ANONYMOUS_NAME, points=points, games=games, wins=wins, form=form)
        for name, points, games, wins, form in rows
    ]
    figures = itemgetter("points", "wins", "games")
    lines.sort(key=lambda line: (_merit(*figures(line)), line["name"].casefold()))
    first_at: dict[object, int] = {}
    for place, line in enumerate(lines, 1):
        line["rank"] = first_at.setdefault(figures(line), place)
    if season.ended_at is None:
        unplayed = season.group.members.exclude(user__in=season.totals.values("user"))
        names = sorted(unplayed.values_list("user__username", flat=True), key=str.casefold)
        lines += [Line(rank=None, name=name, points=0, games=0, wins=0, form=[]) for name in names]
    return lines


def climb(score: Score) -> Climb:
    """As it was when that game was counted, whatever has been played since."""
    by_then = score.season.scores.filter(pk__lte=score.game.scores.aggregate(last=Max("pk"))["last"])
    after, before = _figures(by_then), _figures(by_then.exclude(game=score.game_id))
    return Climb(
        gained=score.points,
        points=after[score.user_id][0],
        rank=_rank(after[score.user_id], after.values()),
        rank_without=_rank(before[score.user_id], before.values()) if score.user_id in before else None,
    )


def _figures(scores: QuerySet[Score]) -> dict[int | None, tuple[int, int, int]]:
    """Points, wins and games, by user."""
    sums = scores.values("user").annotate(total=Sum("points"), wins=Count("pk", filter=Q(won=True)), games=Count("pk"))
    return {row["user"]: (row["total"], row["wins"], row["games"]) for row in sums}


def _rank(mine: tuple[int, int, int], everyone: Iterable[tuple[int, int, int]]) -> int:
    return 1 + sum(_merit(*theirs) < _merit(*mine) for theirs in everyone)


def _merit(points: int, wins: int, games: int) -> tuple[int, int, int]:
    return -points, -wins, games


def champions(season: Season, lines: list[Line] | None = None) -> list[str]:
    if season.ended_at is None:
        return []
    if season.knockout:
        return list(User.names_of([season.knockout_winner]).values()) if season.knockout_winner else []
    return [line["name"] for line in lines or standings(season) if line["rank"] == 1 and line["points"]]


def end(group: Group, season: Season, at: datetime) -> None:
    """The next begins at once, unless the group is closed."""
    season.ended_at = at
    if group.closed_at:
        season.knockout = 0
    else:
        group.seasons.create(number=season.number + 1, started_at=at, rounds=season.rounds, knockout=season.knockout)
    season.save(update_fields=["ended_at", "knockout"])


def best_of(totals: QuerySet[Total], count: int) -> list[int]:
    """The ids of that many users, and of all who are level with the last of them."""
    merits = {total.user_id: _merit(total.points, total.wins, total.games) for total in totals}
    line = max(sorted(merits.values())[:count], default=())
    return [user_id for user_id, merit in merits.items() if user_id and merit <= line]


def decide(group: Group, season: Season, winner: int | None) -> None:
    """Its knock-out is over. If that has no winner, the standings give the title."""
    season.knockout_winner, season.knockout = winner, season.knockout if winner else 0
    season.save(update_fields=["knockout_winner", "knockout"])
    announce(group, season)


def announce(group: Group, season: Season) -> None:
    """Its champions, if it has any yet."""
    people = best_of(season.totals.exclude(points=0), 1)
    if season.knockout:
        people = [season.knockout_winner] if season.knockout_winner else []
    if not people:
        return

    def words(reader: User) -> Words:
        line = _("%(season)s goes to %(names)s.") % {"season": season, "names": NAMES}
        return {"about": group.name_for(reader), "lines": [line], "people": people, "path": season.get_absolute_url()}

    members = group.members.select_related("user")
    outbox.post(SeasonEnded, group.topic, [member.user for member in members], words)


def behind(now: datetime) -> QuerySet[Group]:
    """The groups for which `catch_up` has something to do."""
    mine = {"group": OuterRef("pk")}
    open_tables = RoundTable.objects.filter(counted=False)
    annulled = Game.objects.filter(Exists(Score.objects.filter(game=OuterRef("pk"))), annulled=True, **mine)
    lasting = members.lasting(now).filter(**mine)
    return Group.objects.filter(
        Exists(open_tables.filter(game__status__in=Game.OVER, game__next_game_at=None, **mine))
        | Exists(uncounted(Game.objects.filter(round_table__counted=False, group__closed_at=None, **mine)))
        | Exists(annulled)
        | Exists(Round.objects.filter(~Exists(open_tables.filter(round=OuterRef("pk"))), ended_at=None, **mine))
        | Exists(Season.objects.filter(ended_at=None, ends_at__lte=now, **mine))
        | Q(~Exists(lasting.filter(is_organiser=True)), Exists(lasting))
    )


@built_once
def _if_behind(group_id: int, now: datetime) -> QuerySet[Any, Any]:
    return behind(now).filter(pk=group_id).values_list("pk")


def catch_up_if_behind(group_id: int, now: datetime | None = None) -> bool:
    now = now or timezone.now()
    if not _if_behind(group_id, now):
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
    strike_annulled(group)
    if season and season.ends_at and season.ends_at <= now:
        count(season, ended.filter(ended_at__lt=season.ends_at))
        end(group, season, season.ends_at)
        announce(group, season)
        season = group.seasons.latest()
    if season:  # a closed group has none
        count(season, ended)
    _put_away(group, settled)
    _end_rounds(group, season, now)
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


def _end_rounds(group: Group, season: Season | None, now: datetime) -> None:
    running = group.rounds.filter(ended_at=None)
    ended = running.exclude(pk__in=group.tables.filter(counted=False).values("round")).update(ended_at=now)
    if not (ended and season):
        return
    season.rounds_played += ended
    season.save(update_fields=["rounds_played"])
    is_complete = season.rounds is not None and season.rounds_played >= season.rounds
    if is_complete:
        end(group, season, now)
        announce(group, season)
    go_on_dealing(group, now, has_just_ended=not is_complete)  # a live evening stops with its season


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
