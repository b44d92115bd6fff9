"""From an ended game to each person's result, and from results to ratings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import permutations

from openskill.models import PlackettLuce, PlackettLuceRating

from games.models import Game, Partnership, Player, Result, Rivalry, Standing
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
        return Result.Outcome.WON if game.was_won_by(player) else Result.Outcome.LOST

    return [
        Result(
            user_id=player.person,
            game=game,
            pace=game.pace,
            ended_at=game.ended_at,
            outcome=outcome(player),
            place=player.place or 0,
            team=game.options.team_of(player.seat) if game.options.teams else None,
            slaps=slaps[player.seat],
            rated=rated and (not game.walkover or player.seat in snapshot.position.resigned),
            **{name: tally[player.seat, name] for name in Result.COUNTS},
        )
        for player in players
        if player.person
    ]


class Ledger:
    """Standings, rivalries and partnerships in memory, to which games are added in order. The caller saves them."""

    def __init__(
        self,
        standings: Iterable[Standing] = (),
        rivalries: Iterable[Rivalry] = (),
        partnerships: Iterable[Partnership] = (),
    ) -> None:
        self.standings = {(standing.user_id, standing.pace): standing for standing in standings}
        self.rivalries = {(rivalry.user_id, rivalry.rival_id): rivalry for rivalry in rivalries}
        self.partnerships = {(each.user_id, each.partner_id): each for each in partnerships}

    def enter(self, results: Sequence[Result]) -> None:
        """One game's results, whose ratings it fills in."""
        for result in results:
            result.rating = result.rating_change = None
        if not results or results[0].outcome == Result.Outcome.NONE:
            return
        for result in results:
            _count(self._standing(result), result)
        for mine, theirs in permutations(results, 2):
            if mine.team is not None and mine.team == theirs.team:
                self._count_partners(mine, theirs)
            else:
                self._count_rivals(mine, theirs)
        if any(result.rated for result in results):
            teams = _in_teams(results)
            rate = self._rated if all(result.rated for result in results) else self._rated_in_a_walkover
            for result, skill in list(rate(teams)):  # all from the skills before this game
                self._set_skill(result, skill)

    def _count_rivals(self, mine: Result, theirs: Result) -> None:
        pair = (mine.user_id, theirs.user_id)
        if pair not in self.rivalries:
            self.rivalries[pair] = Rivalry(user_id=mine.user_id, rival_id=theirs.user_id)
        self.rivalries[pair].games += 1
        self.rivalries[pair].ahead += mine.place < theirs.place
        self.rivalries[pair].behind += mine.place > theirs.place

    def _count_partners(self, mine: Result, theirs: Result) -> None:
        pair = (mine.user_id, theirs.user_id)
        if pair not in self.partnerships:
            self.partnerships[pair] = Partnership(user_id=mine.user_id, partner_id=theirs.user_id)
        self.partnerships[pair].games += 1
        self.partnerships[pair].wins += mine.outcome == Result.Outcome.WON

    def _standing(self, result: Result) -> Standing:
        key = (result.user_id, result.pace)
        if key not in self.standings:
            self.standings[key] = Standing(user_id=result.user_id, pace=result.pace)
        return self.standings[key]

    def _rated(self, teams: list[list[Result]]) -> Iterator[tuple[Result, PlackettLuceRating]]:
        """A team ranks by its best place. One who left it is rated as if all of it had finished where they did."""
        best = [min(result.place for result in team) for team in teams]
        rate = cache(lambda *ranks: MODEL.rate(list(map(self._skills, teams)), ranks=list(ranks)))
        for at, team in enumerate(teams):
            for member, result in enumerate(team):
                yield result, rate(*best[:at], result.place, *best[at + 1 :])[at][member]

    def _rated_in_a_walkover(self, teams: list[list[Result]]) -> Iterator[tuple[Result, PlackettLuceRating]]:
        """Each who resigned loses to the last ones left, or to others if those are partners. Nobody gains."""
        last_left_first = sorted(teams, key=lambda team: all(result.rated for result in team))
        for team in teams:
            rivals = next(other for other in last_left_first if other is not team)
            _, skills = MODEL.rate([self._skills(rivals), self._skills(team)])
            yield from ((result, skill) for result, skill in zip(team, skills, strict=True) if result.rated)

    def _skills(self, team: list[Result]) -> list[PlackettLuceRating]:
        return [MODEL.rating(standing.mu, standing.sigma) for standing in map(self._standing, team)]

    def _set_skill(self, result: Result, skill: PlackettLuceRating) -> None:
        standing = self._standing(result)
        result.rating = round(FIRST_RATING + POINTS_FOR_A_MU * (skill.mu - MODEL.mu))
        result.rating_change = result.rating - (FIRST_RATING if standing.rating is None else standing.rating)
        standing.mu, standing.sigma, standing.rating = skill.mu, skill.sigma, result.rating
        standing.rated_games += 1


def _in_teams(results: Sequence[Result]) -> list[list[Result]]:
    """With no teams, each is alone."""
    teams: dict[int, list[Result]] = {}
    for at, result in enumerate(results):
        teams.setdefault(at if result.team is None else result.team, []).append(result)
    return list(teams.values())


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
