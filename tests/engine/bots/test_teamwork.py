"""The bot is seat 0, and its partner is seat 2 unless the table is larger."""

from dataclasses import replace

import pytest

from games.engine import bots, rules
from games.engine.rules import Move
from games.engine.simulation import START, Entrant, Match
from games.engine.timing import PACES, Clock
from games.management.commands.simulate import wilson
from tests.support.bots import picks
from tests.support.positions import after, lay_out

FIVE = "green-1 green-2 green-4 yellow-4 yellow-6"
every_level = pytest.mark.parametrize("level", bots.LEVELS)


def without_seat_1(*hands, **layout):
    """So that the partner is next."""
    return after(lay_out(*hands, teams=2, **layout), Move("resign", 1))


@every_level
@pytest.mark.parametrize("card", ["red-draw2", "red-skip", "red-reverse", "wild-draw4"])
def test_a_partner_who_is_next_and_about_to_win_is_spared(level, card):
    position = without_seat_1(f"{card} red-1 blue-2 blue-3", FIVE, "red-3", FIVE)
    assert picks(level, position) == {Move("play", 0, "red-1")}


@every_level
def test_it_takes_a_debt_itself_and_does_not_pass_it_to_them(level):
    position = replace(without_seat_1("blue-draw2 red-1 blue-3", FIVE, "red-3", FIVE, top="red-draw2"), owed=2)
    assert picks(level, position) == {Move("draw", 0)}


@every_level
def test_it_neither_skips_them_with_a_pair_nor_takes_their_hand(level):
    skips = lay_out("red-skip red-skip blue-2 blue-3", FIVE, "red-3", FIVE, teams=2)
    assert picks(level, skips) == {Move("play", 0, "red-skip")}
    swaps = lay_out("red-0 blue-2 blue-3 blue-4 blue-6", FIVE, "red-3", FIVE, teams=2)
    assert 2 not in {move.swap for move in picks(level, swaps)}


@every_level
def test_a_card_that_wins_is_played_whatever_it_does(level):
    assert picks(level, without_seat_1("red-draw2", FIVE, "red-3", FIVE)) == {Move("play", 0, "red-draw2")}


@every_level
def test_it_never_challenges_a_partner(level):
    position = after(
        lay_out(FIVE, FIVE, "wild-draw4 red-1 red-2 red-3 red-4", FIVE, turn=2, teams=2, challenge=True),
        Move("resign", 3),
        Move("play", 2, "wild-draw4", color="blue"),
    )
    assert Move("challenge", 0) in rules.legal_moves(position, 0)
    assert picks(level, position) == {Move("draw", 0)}


@every_level
@pytest.mark.parametrize(("partners_hand", "cuts"), [("red-3", False), (FIVE, True)])
def test_it_does_not_cut_in_on_their_turn(level, partners_hand, cuts):
    start = lay_out("red-1 blue-2 blue-3", "red-1 blue-4 blue-6", partners_hand, FIVE, turn=1, teams=2)
    start = replace(start, called=tuple(start.exposed))
    position, clock = after(start, move := Move("play", 1, "red-1")), Clock.at_the_deal(PACES["live"], START)
    table = (rules.see(position, 0), bots.BLANK, clock.after(move, start, position, PACES["live"], START))
    assert any(bots.Bot(bots.LEVELS[level], *table, str(luck)).next_move() for luck in range(40)) == cuts


@every_level
def test_it_names_the_colour_of_an_open_hand_that_is_ahead(level):
    position = lay_out("wild blue-2 blue-3 blue-6", FIVE, "green-3", FIVE, teams=2, open_partners=True)
    assert picks(level, position) == {Move("play", 0, "wild", color="green")}


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_it_names_its_own_colour_when_it_is_ahead_itself(level):
    position = lay_out("wild blue-2", FIVE, FIVE, FIVE, teams=2, open_partners=True)
    assert picks(level, position) == {Move("play", 0, "wild", color="blue")}


@every_level
def test_with_closed_hands_it_avoids_a_colour_that_they_were_seen_to_lack(level):
    position = lay_out(
        "wild red-2 red-3 red-6", FIVE, "green-3", "blue-5 blue-6 blue-7", turn=2, teams=2, draw="blue-5"
    )
    _, events = rules.apply(replace(position, drawn=None), Move("draw", 2))
    memory = bots.remembered({bots.ONLOOKER: bots.BLANK}, position, events)[bots.ONLOOKER]
    later = lay_out("wild red-2 red-3 red-6", FIVE, "green-3", FIVE, top="blue-5", teams=2)
    assert "red" in {move.color for move in picks(level, later)}
    assert "red" not in {move.color for move in picks(level, later, memory)}


@pytest.mark.slow
def test_hard_bots_that_know_of_teams_beat_those_that_do_not():
    entrants = (Entrant("hard"), Entrant("hard", knows_of_teams=False)) * 2
    match = Match(entrants, "test", rules.Options(teams=2, open_partners=True), equal_reflexes=True)
    assert wilson(sum(played.winner.knows_of_teams for played in match.play(600)), 600)[0] > 0.5
