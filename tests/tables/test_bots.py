from itertools import chain

import pytest

from games.engine import bots
from games.engine.formats.snapshots import Snapshot
from games.models import Game
from tests.support.players import cards


@pytest.mark.django_db
@pytest.mark.parametrize("level", bots.LEVELS)
def test_at_a_table_hidden_cards_change_nothing_that_it_does_or_remembers(table, clock, ana, bia, level, monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size: "ab" * size)  # the same luck in both games
    start, seen = clock.now(), []
    for ana_hand, bia_hand, draw in [
        ("red-1 blue-7 blue-8", "green-2 green-3", "yellow-4 blue-4 blue-4 blue-6 blue-6"),
        ("red-1 green-7 wild", "blue-3 yellow-2", "green-6 yellow-8 yellow-8 red-8 red-8"),
    ]:
        clock.go_back_to(start)
        hands = (ana_hand, bia_hand, "wild wild-draw4 red-3 red-6 green-1 blue-1")
        game_id = table(*hands, people=2, bots=level, draw=draw, cut_seconds=0)
        ana.play("red-1")
        bia.move("draw")
        clock.run(1.5)
        game = Game.objects.get(pk=game_id)
        seen.append((list(game.moves.values_list("body", "at")), Snapshot.from_json(game.snapshot).memories))
        game.delete()
    assert seen[0] == seen[1]
    moves, memories = seen[0]
    assert [body["seat"] for body, _ in moves] == [0, 1, 2]
    if level == "hard":
        assert set(chain(memories[2].buried, memories[2].about(1).lacked)) == {"red-5", "red-1", "red", "black"}
    else:
        assert memories == {}


@pytest.mark.django_db
def test_a_bot_at_a_table_slaps_and_then_plays(table, clock, ana):
    table("red-9 green-1 green-2", "red-1 green-3 green-4", people=1)
    ana.play("red-9")
    clock.run(3)
    assert cards(ana.move("slap")) == [3, 3]
    clock.run(3)
    assert ana.view()["top"] == "red-1"
    assert cards(ana.view()) == [3, 2]


@pytest.mark.django_db
def test_chat_does_not_put_a_bot_off(table, clock, ana):
    table("green-1 green-2", "red-1 green-3 green-4", people=1, turn=1)
    for _ in range(6):
        ana.post("chat", text="wait")
        clock.run(0.25)
    assert ana.view()["top"] == "red-1"
