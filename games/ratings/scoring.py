"""From an ended game to each person's result."""

from collections import Counter

from games.models import Game, Player, Result
from games.reads.places import is_for_ratings
from games.reads.snapshots import snapshot_of

# The event, and what it counts as for its `seat` and for its `target`.
COUNTED = {"cut": ("cuts", "cuts_suffered"), "caught": ("catches", "catches_suffered")}
COUNTED_MOVES = ("slap", "cut", "catch")  # no other adds to a result


def results_of(game: Game) -> list[Result]:
    """Not yet saved, and not yet rated."""
    assert game.ended_at is not None
    players = list(game.players.all())
    snapshot, _ = snapshot_of(game, game.ended_at)
    assert snapshot is not None
    assert all(player.place for player in players)
    counts = game.status == Game.Status.FINISHED and not game.annulled
    rated = counts and is_for_ratings(game, players)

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
            place=player.place or 0,
            slaps=slaps[player.seat],
            rated=rated and (not game.walkover or player.seat in snapshot.position.resigned),
            **{name: tally[player.seat, name] for name in Result.COUNTS},
        )
        for player in players
        if player.person
    ]
