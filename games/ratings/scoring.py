"""From an ended game to each person's result."""

from collections import Counter

from games.models import Game, Player, Result
from games.reads.snapshots import snapshot_of
from games.rules import Position

# The event, and what it counts as for its `seat` and for its `target`.
COUNTED = {"cut": ("cuts", "cuts_suffered"), "caught": ("catches", "catches_suffered")}


def results_of(game: Game) -> list[Result]:
    """Not yet saved, and not yet rated."""
    assert game.ended_at is not None
    players = list(game.players.all())
    snapshot, _ = snapshot_of(game, game.ended_at)
    assert snapshot is not None
    places = _places(snapshot.position, players)
    counts = game.status == Game.Status.FINISHED and not game.annulled

    tally: Counter[tuple[int | None, str]] = Counter()
    slaps: dict[int | None, list[int]] = {player.seat: [] for player in players}
    for move in game.moves.all():
        if move.own and move.body["do"] == "slap":
            slaps[move.seat].append(move.body["ms"])
        for event in move.events:
            if names := COUNTED.get(event["kind"]):
                tally.update([(event["seat"], names[0]), (event.get("target"), names[1])])

    def outcome(player: Player) -> Result.Outcome:
        if not counts:
            return Result.Outcome.NONE
        return Result.Outcome.WON if player.seat == game.winner and not player.away else Result.Outcome.LOST

    return [
        Result(
            user_id=player.person,
            game=game,
            pace=game.pace,
            ended_at=game.ended_at,
            outcome=outcome(player),
            place=places[player.seat],
            slaps=slaps[player.seat],
            rated=counts and not any(other.bot for other in players),
            **{name: tally[player.seat, name] for name in Result.COUNTS},
        )
        for player in players
        if player.person
    ]


def _places(position: Position, players: list[Player]) -> list[int]:
    """The winner, then the others by cards left. Whoever resigned or ended away is last, even if a stand-in won."""

    def standing(player: Player) -> tuple[int, int]:
        if player.away or player.seat in position.resigned:
            return 2, 0
        return (0, 0) if player.seat == position.winner else (1, len(position.hands[player.seat]))

    return [1 + sum(standing(other) < standing(player) for other in players) for player in players]
