"""A series: its scores, who plays on, and when it is over."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.rules import MIN_PLAYERS, Position

BETWEEN_GAMES = timedelta(seconds=6)


def enter(game: GameRow, players: Sequence[PlayerRow], position: Position, now: datetime) -> None:
    """A game that has been won. What a stand-in wins goes to nobody."""
    assert position.winner is not None
    assert game.settings.series is not None
    winner, goal = players[position.winner], game.settings.series
    if not winner.away:
        winner.score += 1 if goal.wins else position.points or 0
    if winner.score >= goal.target:
        game.series_winner = winner.seat
    elif go_on(game, players, position, now):
        game.next_game_at = now + BETWEEN_GAMES


def go_on(
    game: GameRow, players: Sequence[PlayerRow], position: Position, now: datetime, gone: Collection[int] = ()
) -> list[PlayerRow]:
    """The next game's players. If they are too few, or all bots, there are none, and the best of them has won."""
    staying = [player for player in players if _stays(player, position, now) and player.user_id not in gone]
    if len(staying) >= MIN_PLAYERS and any(player.user_id for player in staying):
        return staying
    if staying:
        game.series_winner = max(staying, key=lambda player: (player.score, player.seat == position.winner)).seat
    return []


def _stays(player: PlayerRow, position: Position, now: datetime) -> bool:
    if player.away or player.seat in position.resigned:
        return False
    return player.user.may_play(now) if player.user else player.personality is not None


def strike(game: GameRow, players: Sequence[PlayerRow], scorer: PlayerRow, gain: int) -> None:
    """Takes an annulled game's gain off a score. A series that is over stays so, if need be with no winner."""
    assert game.settings.series is not None
    goal = game.settings.series.target
    if game.series_winner == scorer.seat and scorer.score >= goal > scorer.score - gain:
        game.series_winner = None
    scorer.score -= gain
    if game.series_winner == scorer.seat and scorer.personality:  # perhaps as the best of the bots that were left
        game.series_winner = max((player for player in players if player.personality), key=attrgetter("score")).seat


def next_dealer(dealer: int, staying: Sequence[PlayerRow]) -> int:
    """The first of them after the last dealer, as a seat of the next game."""
    return next((seat for seat, player in enumerate(staying) if player.seat > dealer), 0)
