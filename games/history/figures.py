"""A player's figures, as their profile and the leaderboard show them."""

from collections import Counter
from collections.abc import Sequence

from django.urls import reverse

from games.accounts.models import User
from games.history import charts, queries
from games.models import Standing


def total_of(standings: Sequence[Standing]) -> Standing:
    """Both paces together, and never saved. A streak belongs to one pace, so it has the better one."""
    return Standing(
        **{name: sum(getattr(each, name) for each in standings) for name in ("games", "wins", *Standing.COUNTS)},
        streak=max((each.streak for each in standings), default=0),
        best_streak=max((each.best_streak for each in standings), default=0),
        best_slap=min((each.best_slap for each in standings if each.best_slap is not None), default=None),
        slaps=dict(sum((Counter(each.slaps) for each in standings), Counter[str]())),
    )


def rating_line(player: User, standing: Standing) -> charts.Line | None:
    ratings = queries.recent_ratings(player, standing.pace) if standing.rated_games else []
    return charts.line(ratings, min(ratings), max(ratings), len(ratings)) if ratings else None


def podium_of(ranked: Sequence[tuple[int, Standing]]) -> list[dict[str, object]]:
    return [
        {
            "place": rank,
            "face": standing.user.face,
            "name": standing.user.username,
            "url": reverse("profile", args=[standing.user_id]),
            "figure": f"{standing.rating}{'?' if standing.provisional else ''}",
        }
        for rank, standing in ranked[:3]
    ]
