from collections.abc import Iterable, Sequence
from itertools import permutations

from openskill.models import PlackettLuce, PlackettLuceRating

from games.models import Result, Rivalry, Standing

MODEL = PlackettLuce()
FIRST_RATING = 1500
POINTS_FOR_A_MU = 40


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
