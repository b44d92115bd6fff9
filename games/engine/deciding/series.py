"""A series: its scores, who plays on, and when it is over."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from games.engine import bots
from games.engine.deciding.state import GameRow, PlayerRow
from games.engine.deciding.teams import team_with
from games.engine.rules import Position

BETWEEN_GAMES = timedelta(seconds=6)


def enter(game: GameRow, players: Sequence[PlayerRow], position: Position, now: datetime) -> None:
    """A game that has been won. Partners all have their team's score. What only stand-ins win goes to nobody."""
    assert position.winner is not None
    assert game.settings.series is not None
    goal, team = game.settings.series, team_with(position.winner, players, game.options)
    winners = [player for player in team if player.seat in position.winners and not player.away]
    for player in team if winners else ():
        player.score += 1 if goal.wins else position.points or 0
    if winners and winners[0].score >= goal.target:
        _crown(game, players, sorted(winners, key=lambda player: player.seat != position.winner))
    elif go_on(game, players, position, now):
        game.next_game_at = now + BETWEEN_GAMES


def go_on(
    game: GameRow, players: Sequence[PlayerRow], position: Position, now: datetime, gone: Collection[int] = ()
) -> list[PlayerRow]:
    """The next game's players. If they are of one team, or all bots, there are none, and the best team has won.

    A bot takes the seat of someone who leaves a partner behind, so that the teams stay together.
    """
    staying = [player for player in players if _stays(player, position, now) and player.user_id not in gone]
    teams = {game.options.team_of(player.seat) for player in staying}
    if len(teams) > 1 and any(player.user_id for player in staying):
        names = (name for name in bots.NAMES if all(name != player.name for player in staying))
        return [
            player if player in staying else _successor(player, next(names))
            for player in players
            if game.options.team_of(player.seat) in teams
        ]
    if staying:
        best = max(staying, key=lambda player: (player.score, player.seat == position.winner))
        _crown(game, players, [player for player in team_with(best.seat, players, game.options) if player in staying])
    return []


def _successor(leaver: PlayerRow, name: str) -> PlayerRow:
    return PlayerRow(seat=leaver.seat, name=name, bot=bots.STAND_IN, score=leaver.score)


def _crown(game: GameRow, players: Sequence[PlayerRow], winners: Sequence[PlayerRow]) -> None:
    seats = [winner.seat for winner in winners]
    game.series_winner = seats[0] if seats else None
    for player in players:
        player.won_series = player.seat in seats


def _stays(player: PlayerRow, position: Position, now: datetime) -> bool:
    if player.away or player.seat in position.resigned:
        return False
    return player.user.may_play(now) if player.user else player.personality is not None


def strike(game: GameRow, players: Sequence[PlayerRow], team: Sequence[PlayerRow], gain: int) -> None:
    """Takes an annulled game's gain off a team's score. A series that is over stays so, if need be with no winner."""
    assert game.settings.series is not None
    winners, score = [player for player in team if player.won_series], team[0].score
    for player in team:
        player.score -= gain
    if winners and score >= game.settings.series.target > score - gain:
        _crown(game, players, [])
    elif winners and all(winner.personality for winner in winners):  # perhaps as the best of the bots that were left
        best = max((player for player in players if player.personality), key=attrgetter("score"))
        _crown(game, players, [player for player in team_with(best.seat, players, game.options) if player.personality])


def next_dealer(dealer: int, staying: Sequence[PlayerRow]) -> int:
    """The first of them after the last dealer, as a seat of the next game."""
    return next((seat for seat, player in enumerate(staying) if player.seat > dealer), 0)
