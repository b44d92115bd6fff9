from datetime import timedelta

import pytest

from games.engine import bots, rules
from games.engine.rivals import RIVALS
from games.engine.simulation import START, play
from games.engine.timing import PACES, Clock
from tests.support.positions import lay_out

THEIRS = "green-1 green-2 green-3 green-4 yellow-1 yellow-2"


def move_of(key, position, secret):
    clock = Clock.afresh(position, PACES["live"], START)
    return bots.Bot(RIVALS[key].personality, rules.see(position, 0), bots.BLANK, clock, secret).next_move()


def test_every_animal_is_one_rung():
    assert sorted(rival.name for rival in RIVALS.values()) == sorted(bots.NAMES)


@pytest.mark.parametrize(
    ("key", "hand", "card"),
    [
        ("sagui", "red-0 red-1 red-1", "red-0"),
        ("tucano", "red-1 red-1 red-2 wild", "wild"),
        ("arara", "red-1 red-1 red-2 blue-5", "blue-5"),
        ("tatu", "red-draw2 red-draw2 red-2 wild-draw4", "red-2"),
        ("boto", "red-1 red-1 red-9 blue-2", "red-9"),
    ],
)
def test_a_habit_shows_where_a_sensible_player_would_do_otherwise(key, hand, card):
    position = lay_out(hand, THEIRS)
    moves = {move_of(key, position, str(secret)).decide()[:6] for secret in range(10)}
    assert {(move[2], move[5]) for move in moves} == {(card, 1 if key == "sagui" else None)}
    assert move_of("quati", position, "").decide().card != card


def test_jabuti_slaps_late_and_boto_at_once():
    position = rules.apply(lay_out(THEIRS, "red-9 red-1 red-2", turn=1), rules.Move("play", 1, "red-9"))[0]
    assert move_of("boto", position, "").at + timedelta(seconds=1) < move_of("jabuti", position, "").at


@pytest.mark.parametrize(
    "options", [*rules.PRESETS.values(), rules.Options(teams=5, open_partners=True, stack_draw4=True)]
)
def test_they_all_finish_a_game_under_any_rules(options):
    *_, last = play("ab" * 32, [rival.personality for rival in RIVALS.values()], options, PACES["live"])
    assert last.position.winner is not None
