from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from games.engine import bots, review, rules
from games.engine.formats.moves import RecordedMove
from games.engine.formats.records import Step
from games.engine.odds import advice, model
from games.engine.review import Played
from games.engine.rules import PRESETS, Move
from games.engine.rules.options import SWITCHES
from games.engine.simulation import seed_of
from tests.support import odds
from tests.support.positions import lay_out


def played(position, *moves):
    game = Played(position, [])
    for move in moves:
        game.steps.append(Step(position, move, *rules.apply(position, move)))
        position = game.steps[-1].after
    return game


def play(seat, card, **keys):
    return Move("play", seat, card, **keys)


EVERYTHING = rules.Options(**dict.fromkeys(SWITCHES, True), decks=2, teams=2, open_partners=True)
TABLES = [(2, PRESETS["brazilian"]), (5, PRESETS["classic"]), (4, EVERYTHING), (10, rules.Options(teams=5))]


@pytest.mark.parametrize(("players", "options"), TABLES)
def test_a_review_fits_its_game(players, options):
    game = odds.fresh_game(0, players, options, "easy")
    made, end = review.review(game), game.steps[-1].after
    assert len(made["chances"]) == len(game.steps) + 1
    assert made["chances"][-1] == [seat in end.winners for seat in range(players)]
    for chances in made["chances"]:
        assert sum(chances[: options.teams or players]) == pytest.approx(1, abs=0.001)
        assert chances == [chances[options.team_of(seat)] for seat in range(players)]
    drawn = sum(event["count"] for step in game.steps for event in step.events if event["kind"] == "drew")
    assert sum(sum(taken.values()) for taken in made["cards_taken"]) == drawn
    for mistake in made["mistakes"]:
        step, better = game.steps[mistake["move"] - 1], RecordedMove(**mistake["better"]).move()
        assert (rules.objection(step.before, better), better.seat, mistake["seat"]) == (None, *[step.move.seat] * 2)
        assert review.A_MISTAKE <= mistake["loss"] <= 1
        assert [each["seat"] for each in made["mistakes"]].count(mistake["seat"]) <= 3


@pytest.mark.parametrize("number", range(12))
def test_any_legal_moves_under_any_options_can_be_reviewed(number):
    dice = Random(number)
    options = rules.Options(**{name: dice.random() < 0.5 for name in SWITCHES}, teams=dice.choice([0, 2]))
    position = rules.deal(dice.choice([4, 6]), replace(options, open_partners=bool(options.teams)), f"{number:064}", 0)
    game = Played(position, [])
    while position.winner is None and len(game.steps) < 80:
        moves = [move for seat in position.playing for move in rules.legal_moves(position, seat)]
        rare = Move(dice.choice(["resign", "talk", "timeout", "close"]), dice.choice(position.playing))
        move = rare if dice.random() < 0.15 and not rules.objection(position, rare) else dice.choice(moves)
        game.steps.append(Step(position, move, *rules.apply(position, move)))
        position = game.steps[-1].after
    made = review.review(game)
    assert all(0 <= chance <= 1 for chances in made["chances"] for chance in chances)
    for mistake in made["mistakes"]:
        assert not rules.objection(game.steps[mistake["move"] - 1].before, RecordedMove(**mistake["better"]).move())


def test_chances_use_no_later_move_nor_the_order_of_the_pile():
    game = odds.fresh_game(1)
    whole = review.judgement(game)["chances"]
    assert review.judgement(Played(game.opening, game.steps[:20]))["chances"] == whole[:21]
    position = game.steps[20].before
    assert model.chances(replace(position, draw_pile=position.draw_pile[::-1], seed="11" * 32)) == model.chances(
        position
    )


def test_whoever_resigned_has_no_chance_though_their_partner_plays_on():
    position = lay_out("red-1 red-2", "blue-1 blue-2", "green-1 green-2", "yellow-1 yellow-2", teams=2)
    chances = review.judgement(played(position, Move("resign", 2)))["chances"][-1]
    assert (chances[2], chances[0] + chances[1]) == (0, pytest.approx(1, abs=0.001))


@pytest.mark.parametrize("free_draw", [False, True])
def test_a_choice_is_judged_without_the_hidden_cards(free_draw):
    def worth(theirs, pile):
        sight = rules.see(lay_out("red-0 red-draw2 wild-draw4 blue-2", *theirs, draw=pile, free_draw=free_draw), 0)
        return advice.weigh(advice.choices(sight), sight, bots.BLANK)

    one = worth(["wild wild", "red-1 red-2 red-3"], "red-4 red-6 red-7 red-8")
    assert one == worth(["green-1 blue-7", "yellow-1 blue-draw2 green-0"], "green-4 blue-6 wild green-8")
    assert len(set(one)) > 3


def test_missing_a_win_is_a_mistake_and_taking_it_is_none():
    position = lay_out("red-1 red-1", "blue-1 blue-2")
    [mistake] = review.judgement(played(position, play(0, "red-1")))["mistakes"]
    assert mistake | {"loss": 0} == {
        "move": 1,
        "seat": 0,
        "better": {"seat": 0, "do": "play", "card": "red-1", "count": 2},
        "loss": 0,
    }
    assert review.judgement(played(position, play(0, "red-1", copies=2)))["mistakes"] == []


def test_giving_a_short_hand_for_a_long_one_is_a_mistake():
    position = lay_out("red-0 red-1", "blue-1 blue-2 blue-3 blue-4 green-6 green-7 yellow-8 yellow-2")
    [mistake] = review.judgement(played(position, play(0, "red-0", swap=1)))["mistakes"]
    assert ("swap" in mistake["better"], mistake["better"]["uno"], mistake["loss"] > 0.2) == (False, True, True)


def test_cards_are_counted_by_their_cause():
    position = lay_out(
        "red-7 red-9 red-draw2 wild-draw4",
        "green-1 green-2",
        draw="blue-1 blue-1 blue-2 blue-2 blue-3 blue-3 blue-4 blue-4 blue-5 blue-5 blue-6 blue-6 yellow-1 yellow-2",
    )
    game = played(
        position,
        *(play(0, "red-7"), Move("talk", 1), Move("draw", 1)),
        *(play(0, "red-9"), Move("slap", 1, ms=200), Move("close"), Move("timeout", 1)),
        *(play(0, "red-draw2"), Move("draw", 1), Move("draw", 1), play(0, "wild-draw4", color="red")),
        Move("catch", 1, target=0),
    )
    assert review.tallies(game)["cards_taken"] == [
        {"draw": 0, "debt": 0, "slap": 1, "talk": 0, "caught": 2, "timeout": 0},
        {"draw": 2, "debt": 6, "slap": 0, "talk": 1, "caught": 0, "timeout": 1},
    ]


@pytest.mark.parametrize(("then", "missed"), [(play(1, "red-2"), [1]), (Move("cut", 2, "red-1"), [])])
def test_a_cut_is_missed_once_the_player_on_turn_goes_on(then, missed):
    position = lay_out("red-1 red-3 red-4", "red-2 red-6 red-8", "red-1 blue-2 blue-3")
    tallies = review.tallies(played(position, play(0, "red-1"), then))
    assert [each["cuts"] for each in tallies["missed"]] == [[], [], missed]


@pytest.mark.parametrize(
    ("then", "missed"),
    [
        ([Move("uno", 0), play(1, "red-2")], []),
        ([play(1, "red-2"), Move("catch", 2, target=0)], []),
        ([play(1, "red-2"), Move("uno", 0)], [1]),
        ([play(1, "red-2"), play(2, "red-7"), play(0, "red-3")], [1]),
    ],
)
def test_a_catch_is_missed_if_an_exposure_outlasts_a_turn_and_nobody_makes_it(then, missed):
    position = lay_out("red-1 red-3", "red-2 red-6 red-8", "red-7 blue-2 blue-3")
    tallies = review.tallies(played(position, play(0, "red-1"), *then))
    assert [each["catches"] for each in tallies["missed"]] == [[], missed, missed]


@pytest.mark.slow
def test_the_weights_fit_the_traits():
    """`make bench ARGS=chances` measures it closely. This fails if the traits change and the weights do not."""
    rows = [row for number in range(500) for row in odds.forecasts(odds.fresh_game(number, 2 + number % 3), every=4)]
    assert odds.brier(rows) < odds.brier_of_a_count(rows)
    assert max(abs(gap) for gap, count in odds.gaps_by_tenth(rows) if count > 1000) < 0.05


@pytest.mark.slow
def test_mistakes_lose_games_when_they_are_played_out():
    costs = []
    for game in (odds.fresh_game(number, level="easy") for number in range(25)):
        for mistake in review.judgement(game)["mistakes"]:
            step, better = game.steps[mistake["move"] - 1], RecordedMove(**mistake["better"]).move()
            for seed in (seed_of(str(len(costs)), number) for number in range(6)):
                costs.append(odds.played_out(step.before, better, seed) - odds.played_out(step.before, step.move, seed))
    assert fmean(costs) > 0.02
