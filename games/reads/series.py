"""A series' score sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from games.deciding.checks import seat_of
from games.formats.views import Series
from games.models import Game, Player
from games.reads.access import is_in_the_group
from unosite.accounts.models import User


class SheetLine(NamedTuple):
    game: Game
    gains: list[tuple[str, int]]  # who scored in it, and how much


def series_of(game: Game, players: Sequence[Player]) -> Series | None:
    if game.series is None:
        return None
    goal: Series = game.series
    names = _told_apart([player.name for player in players])
    return {
        **goal,
        "number": game.series_number,
        "scores": {name: player.score for name, player in zip(names, players, strict=True)},
        "winner": None if game.series_winner is None else names[game.series_winner],
        "winner_seat": game.series_winner,
        "next": game.next_game_id,
        "next_at": game.next_game_at.isoformat() if game.next_game_at else None,
    }


def _told_apart(names: list[str]) -> list[str]:
    """Closed accounts all have one name. No player's can have brackets."""
    return [f"{name} ({names[:at].count(name) + 1})" if name in names[:at] else name for at, name in enumerate(names)]


def series_games(game: Game) -> QuerySet[Game]:
    first = game.series_id or game.pk
    return Game.objects.filter(Q(pk=first) | Q(series_id=first))


def sheet(user: User, game: Game) -> list[SheetLine]:
    """Its games in order, as far as the user may see them: someone who left a private one sees no more."""
    is_open = game.public or is_in_the_group(user, game)
    games = series_games(game).defer("snapshot").prefetch_related("players")
    lines: list[SheetLine] = []
    before: dict[int | str, int] = {}
    for each in games.order_by("pk") if game.series else ():
        players = list(each.players.all())
        if not is_open and seat_of(user, players) is None:
            break
        gains = [(player.name, player.score - before.get(player.key, 0)) for player in players]
        lines.append(SheetLine(each, [(name, gain) for name, gain in gains if gain]))
        before = {player.key: player.score for player in players}
    return lines
