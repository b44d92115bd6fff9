"""From an ended game to each person's result, and from results to ratings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from openskill.models import PlackettLuce, PlackettLuceRating

from games.models import Game, Player, Result, Rivalry, Standing
from games.tables.queries import is_for_ratings, snapshot_of

# The event, and what it counts as for its `seat` and for its `target`.
COUNTED = {"cut": ("cuts", "cuts_suffered"), "caught": ("catches", "catches_suffered")}
COUNTED_MOVES = ("slap", "cut", "catch")  # no other adds to a result

MODEL = PlackettLuce()
FIRST_RATING = 1500
POINTS_FOR_A_MU = 40


def results_of(game: Game) -> list[Result]:
    """Not yet saved, and not yet rated."""
    if game.lesson:
        return []  # one comes here only if a moderator annuls it
    assert game.ended_at is not None
    players = list(game.players.all())
    snapshot, _ = snapshot_of(game, game.ended_at)
    assert snapshot is not None
    assert all(player.place for player in players if player.person)
    counts = game.status == Game.Status.FINISHED and not game.annulled
    rated = counts and is_for_ratings(game.as_row(), players)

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


class Ledger:
    """Standings and rivalries in memory, to which games are added in order. Saving them is the caller's job."""

    def __init__(self, standings: Iterable[Standing] = (), rivalries: Iterable[Rivalry] = ()) -> None:
        self.standings = {(standing.user_id, standing.pace): standing for standing in standings}
        self.rivalries = {(rivalry.user_id, rivalry.rival_id): rivalry for rivalry in rivalries}

    def enter(self, results: Sequence[Result]) -> None:
        """One game's results, whose ratings it fills in."""
        for result in results:
            result.rating = result.rating_change = None
        if not results or results[0].outcome == Result.Outcome.NONE:
            return
        for result in results:
            _count(self._standing(result), result)
        for mine, theirs in permutations(results, 2):
            pair = (mine.user_id, theirs.user_id)
            if pair not in self.rivalries:
                self.rivalries[pair] = Rivalry(user_id=mine.user_id, rival_id=theirs.user_id)
            self.rivalries[pair].games += 1
            self.rivalries[pair].ahead += mine.place < theirs.place
            self.rivalries[pair].behind += mine.place > theirs.place
        if all(result.rated for result in results):
            self._rate(results)
        elif any(result.rated for result in results):
            self._rate_walkover(results)

    def _standing(self, result: Result) -> Standing:
        key = (result.user_id, result.pace)
        if key not in self.standings:
            self.standings[key] = Standing(user_id=result.user_id, pace=result.pace)
        return self.standings[key]

    def _rate(self, results: Sequence[Result]) -> None:
        after = MODEL.rate([self._team(result) for result in results], ranks=[result.place for result in results])
        for result, [skill] in zip(results, after, strict=True):
            self._set_skill(result, skill)

    def _rate_walkover(self, results: Sequence[Result]) -> None:
        """Each who resigned loses to the last player left, who gains nothing."""
        winner = next(result for result in results if not result.rated)
        for result in results:
            if result.rated:
                _, [skill] = MODEL.rate([self._team(winner), self._team(result)])
                self._set_skill(result, skill)

    def _team(self, result: Result) -> list[PlackettLuceRating]:
        standing = self._standing(result)
        return [MODEL.rating(standing.mu, standing.sigma)]

    def _set_skill(self, result: Result, skill: PlackettLuceRating) -> None:
        standing = self._standing(result)
        result.rating = round(FIRST_RATING + POINTS_FOR_A_MU * (skill.mu - MODEL.mu))
        result.rating_change = result.rating - (FIRST_RATING if standing.rating is None else standing.rating)
        standing.mu, standing.sigma, standing.rating = skill.mu, skill.sigma, result.rating
        standing.rated_games += 1


def _count(standing: Standing, result: Result) -> None:
    won = result.outcome == Result.Outcome.WON
    standing.games += 1
    standing.wins += won
    standing.streak = standing.streak + 1 if won else 0
    standing.best_streak = max(standing.best_streak, standing.streak)
    for name in Result.COUNTS:
        setattr(standing, name, getattr(standing, name) + getattr(result, name))
    for ms in result.slaps:
        standing.best_slap = min(ms, standing.best_slap or ms)
        standing.slaps[str(ms)] = standing.slaps.get(str(ms), 0) + 1
