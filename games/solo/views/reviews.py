"""A review as its match's page shows it, the trends on a profile, and the page on which a choice is tried again."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.accounts.faces import Face, faces_of
from games.accounts.models import User
from games.engine import review
from games.engine.odds import advice
from games.history.timeline import Step
from games.models import Game, Player
from games.solo.boards import Seating
from games.solo.services import reviews
from games.solo.words import CAUSES, MISSES, move_in_words
from games.tables.queries import game_with_a_record
from games.web.guards import PlayerRequest, for_players

TURNING_POINTS = 3
A_TURN_OF_FORTUNE = 0.05
HEIGHT = 50  # of the graph, which is 100 wide
GAMES_IN_A_TREND = 10


def percent(chance: float) -> int:
    """Never 0 or 100 for what is not certain."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)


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
    if max(running) > (1 + chances[0]) / 2:
        return _("Your chance reached %(high)s%%, and it was no choice of card that lost it.") % figures
    return _("It was not your game: your chance was %(high)s%% at best, and your choices were sound.") % figures


def _spot(step: int, steps: int, chance: float) -> tuple[str, str]:
    return f"{100 * step / max(steps - 1, 1):.2f}", f"{HEIGHT * (1 - chance):.2f}"


def _curves(game: Game, by_step: list[list[float]], followed: int) -> list[Curve]:
    players = list(game.players.all())
    faces, team_of = faces_of(map(Player.as_row, players)), game.options.team_of
    curves = []
    for team in sorted({team_of(player.seat) for player in players}, key=lambda team: team == team_of(followed)):
        seats = [player.seat for player in players if team_of(player.seat) == team]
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


class Trend(NamedTuple):
    label: object
    now: float  # for each game
    before: float | None


def trends_of(user: User) -> dict[str, Any]:
    """Their latest games, against as many before those."""
    finished = user.seats.filter(game__status=Game.Status.FINISHED, game__lesson=False, game__annulled=False)
    seats = dict(finished.order_by("-game").values_list("game", "seat")[: 2 * GAMES_IN_A_TREND])
    tallies = reviews.tallies_of(seats)
    counts = [_counts(tallies[game_id], seat) for game_id, seat in seats.items() if game_id in tallies]
    half = min(GAMES_IN_A_TREND, max(len(counts) - len(counts) // 2, min(len(counts), 3)))
    latest, earlier = counts[:half], counts[half:]
    trends = [
        Trend(label, fmean(each[key] for each in latest), fmean(each[key] for each in earlier) if earlier else None)
        for key, label in (*CAUSES.items(), *MISSES.items())
        if any(each[key] for each in counts)
    ]
    return {"trends": trends, "latest": len(latest), "earlier": len(earlier)}


def _counts(tallies: review.Tallies, seat: int) -> dict[str, Any]:
    missed = tallies["missed"][seat]
    return {**tallies["cards_taken"][seat], "cuts": len(missed["cuts"]), "catches": len(missed["catches"])}


@for_players
def choice(request: PlayerRequest, game_id: int, number: int) -> HttpResponse:
    """The table as its player saw it before that move. `?way=` is the move that is tried, by its place among them."""
    game = game_with_a_record(request.user, game_id)
    played = reviews.played(game)
    if number not in range(1, len(played.steps) + 1):
        raise Http404
    found = next(
        (each for each in review.choices_of(played, played.steps[number - 1].move.seat) if each.number == number), None
    )
    if found is None:
        raise Http404
    players, moves = list(game.players.all()), advice.choices(found.sight)
    seating = Seating([player.name for player in players], faces_of(map(Player.as_row, players)))
    context: dict[str, Any] = {
        "game": game,
        "number": number,
        "player": players[found.made.seat],
        "board": seating.board(found.sight, moves, lambda move: str(moves.index(move))),
        "made": move_in_words(found.made, seating.names),
    }
    if tried := next((move for move in moves if str(moves.index(move)) == request.GET.get("way")), None):
        best, loss = found.compared(tried)
        worth = found.worth(list(dict.fromkeys([best, tried, found.made])))
        context["tried"] = move_in_words(tried, seating.names)
        context["verdict"] = "best" if not loss else "equal" if loss < review.A_MISTAKE else "worse"
        context["chances"] = [
            (move_in_words(move, seating.names), percent(chance), move == found.made, move == tried)
            for move, chance in sorted(worth.items(), key=lambda each: -each[1])
        ]
    return render(request, "solo/choice.html", context)
