from collections.abc import Iterable, Sequence
from itertools import permutations

from openskill.models import PlackettLuce

from games.models import Result, Rivalry, Standing
from games.models.results import SLAP_STEP_MS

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
        if results[0].rated:
            self._rate(results)

    def _standing(self, result: Result) -> Standing:
        key = (result.user_id, result.pace)
        if key not in self.standings:
            self.standings[key] = Standing(user_id=result.user_id, pace=result.pace)
        return self.standings[key]

    def _rate(self, results: Sequence[Result]) -> None:
        standings = [self._standing(result) for result in results]
        before = [[MODEL.rating(standing.mu, standing.sigma)] for standing in standings]
        after = MODEL.rate(before, ranks=[result.place for result in results])
        for result, standing, [skill] in zip(results, standings, after, strict=True):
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
        step = str(ms - ms % SLAP_STEP_MS)
        standing.slaps[step] = standing.slaps.get(step, 0) + 1
