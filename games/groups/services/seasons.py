"""Points, standings and champions. A game counts in the season in which it ends, so an ended season stands still."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from operator import itemgetter

from django.conf import settings
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.groups.models import Group, Score, Season, Total
from games.groups.schemas import Climb, Line
from games.models import Game, LoggedMove, Player
from games.notifications import outbox
from games.notifications.base import NAMES, Words
from games.notifications.kinds import SeasonEnded

FOR_A_WIN = 10
GAMES_IN_THE_FORM = 5


def points_of(players: Sequence[Player], winner: int | None, resigned: Collection[int]) -> list[int]:
    """By seat."""

    def points(player: Player) -> int:
        if player.away or player.seat in resigned:
            return 0
        return (
            FOR_A_WIN if player.seat == winner else sum((other.place or 0) > (player.place or 0) for other in players)
        )

    return list(map(points, players))


def count(season: Season, games: QuerySet[Game]) -> None:
    """Enters those that are finished and have no scores yet."""
    new = list(uncounted(games).order_by("ended_at", "pk").defer("snapshot").prefetch_related("players"))
    resigned, scores = defaultdict(set), []
    for game_id, seat in LoggedMove.objects.filter(game__in=new, body__do="resign").values_list("game", "seat"):
        resigned[game_id].add(seat or 0)
    for game in new:
        players = list(game.players.all())
        for player, points in zip(players, points_of(players, game.winner, resigned[game.pk]), strict=True):
            won = player.seat == game.winner and not player.away
            scores.append(Score(season=season, game=game, user_id=player.person, points=points, won=won))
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
    return [line["name"] for line in lines or standings(season) if line["rank"] == 1 and line["points"]]


def end(group: Group, season: Season, at: datetime) -> None:
    """The next begins at once, unless the group is closed."""
    season.ended_at = at
    season.save(update_fields=["ended_at"])
    if not group.closed_at:
        group.seasons.create(number=season.number + 1, started_at=at)


def announce(group: Group, season: Season) -> None:
    merits = {total.user_id: _merit(total.points, total.wins, total.games) for total in season.totals.exclude(points=0)}
    best = min(merits.values(), default=None)
    people = [user_id for user_id, merit in merits.items() if user_id and merit == best]
    if not people:
        return

    def words(reader: User) -> Words:
        line = _("%(season)s goes to %(names)s.") % {"season": season, "names": NAMES}
        return {"about": group.name_for(reader), "lines": [line], "people": people, "path": season.get_absolute_url()}

    members = group.members.select_related("user")
    outbox.post(SeasonEnded, group.topic, [member.user for member in members], words)
