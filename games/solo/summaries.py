"""A review as its match's page tells it to one reader."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.accounts.faces import Face, faces_of
from games.accounts.models import User
from games.engine import review
from games.engine.deciding.teams import in_teams
from games.history.timeline import Step
from games.models import Game, Player
from games.solo.services import reviews
from games.solo.words import CAUSES, MISSES, percent

TURNING_POINTS = 3
A_TURN_OF_FORTUNE = 0.05
HEIGHT = 50  # of the graph, which is 100 wide


class Curve(NamedTuple):
    players: list[tuple[str, Face]]  # a team has one curve
    points: str
    leads: bool  # it is the reader's, or else the winner's


class TurningPoint(NamedTuple):
    step: Step
    x: str
    y: str
    name: str  # whose chance it moved most
    before: int
    after: int


def review_for(user: User, game: Game, steps: Sequence[Step]) -> dict[str, Any]:
    made, me, players = reviews.review_of(game), game.seat_of(user), list(game.players.all())
    followed = me or players[game.winner or 0]
    by_step = [made["chances"][step.frame.number] for step in steps]
    chances = [each[followed.seat] for each in by_step]
    mistakes = _own_mistakes(game, me, made) if me else []
    context = {
        "game": game,
        "me": me,
        "verdict": _verdict(game, followed, chances, is_me=bool(me), erred=bool(mistakes)),
        "curves": _curves(game, by_step, followed.seat),
        "turning_points": _turning_points(steps, by_step, players),
    }
    if me is None:
        return context
    step_of = {move: step for step in steps for move in step.moves}
    taken: dict[Any, Any] = {**made["cards_taken"][me.seat]}
    missed: dict[Any, Any] = {**made["missed"][me.seat]}
    return context | {
        "taken": [(label, taken[cause]) for cause, label in CAUSES.items() if taken[cause]],
        "most_taken": max(taken.values()),
        "missed": [(label, [step_of[move] for move in missed[sort]]) for sort, label in MISSES.items() if missed[sort]],
        "mistakes": [(step_of[each["move"]], each["move"], percent(each["loss"])) for each in mistakes],
        "had_a_choice": made["choices"][me.seat] > 0,
    }


def _own_mistakes(game: Game, me: Player, made: review.Review) -> list[review.Mistake]:
    """Not those of a stand-in or a plan, nor half a pair whose other half they then cut in with."""
    mine = dict(game.moves.filter(seat=me.seat, own=True).values_list("number", "body__do"))
    return [each for each in made["mistakes"] if each["move"] in mine and mine.get(each["move"] + 1) != "cut"]


def _verdict(game: Game, player: Player, chances: list[float], *, is_me: bool, erred: bool) -> str:
    running = [chance for chance in chances if 0 < chance < 1] or chances
    figures = {"low": percent(min(running)), "high": percent(max(running)), "last": percent(running[-1])}
    figures_and_name = {**figures, "name": player.name}
    if game.winner is None:
        return (
            _("The game had no winner.") if not is_me else _("The game ended with your chance at %(last)s%%.") % figures
        )
    if not is_me:
        return _("%(name)s won, with a chance that had been as low as %(low)s%%.") % figures_and_name
    if player.away:
        return _("A bot finished the game for you, with a chance of %(high)s%% at best.") % figures
    if game.was_won_by(player):
        if min(running) < chances[0] / 2:
            return _("You came back to win from a chance of only %(low)s%%.") % figures
        return _("You won, and your chance never fell below %(low)s%%.") % figures
    if game.moves.filter(seat=player.seat, body__do="resign").exists():
        return _("You resigned with your chance at %(last)s%%.") % figures
    if erred:
        return _("Your chance reached %(high)s%%, and a choice of yours gave some of it away.") % figures
    if max(running) > min(2 * chances[0], (1 + chances[0]) / 2):
        return _("Your chance reached %(high)s%%, and it was no choice of card that lost it.") % figures
    return _("It was not your game: your chance was %(high)s%% at best, and your choices were sound.") % figures


def _spot(step: int, steps: int, chance: float) -> tuple[str, str]:
    return f"{100 * step / max(steps - 1, 1):.2f}", f"{HEIGHT * (1 - chance):.2f}"


def _curves(game: Game, by_step: list[list[float]], followed: int) -> list[Curve]:
    players = list(game.players.all())
    faces = faces_of(map(Player.as_row, players))
    curves = []
    for seats in sorted(in_teams(range(len(players)), game.options.teams), key=lambda seats: followed in seats):
        spots = (_spot(at, len(by_step), max(each[seat] for seat in seats)) for at, each in enumerate(by_step))
        members = [(players[seat].name, faces[seat]) for seat in seats]
        curves.append(Curve(members, " ".join(map(",".join, spots)), followed in seats))
    return curves


def _turning_points(steps: Sequence[Step], by_step: list[list[float]], players: list[Player]) -> list[TurningPoint]:
    """The largest swings in anyone's chance, in their order. The last move needs no pointing out."""
    swings = [
        max((abs(by_step[at][seat] - by_step[at - 1][seat]), at, seat) for seat in range(len(players)))
        for at in range(1, len(steps) - 1)
    ]
    points = []
    for swing, at, seat in sorted(sorted(swings)[-TURNING_POINTS:], key=lambda each: each[1]):
        before, after = by_step[at - 1][seat], by_step[at][seat]
        if swing >= A_TURN_OF_FORTUNE:
            spot = _spot(at, len(steps), after)
            points.append(TurningPoint(steps[at], *spot, players[seat].name, percent(before), percent(after)))
    return points
