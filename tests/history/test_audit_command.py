from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from games.engine.formats.snapshots import Snapshot
from games.models import Game

pytestmark = [pytest.mark.django_db, pytest.mark.breaks_a_game]


@pytest.fixture
def game(ana, clock):
    ana.open_table(turn_seconds=2)
    ana.post("bots")
    ana.post("start")
    clock.run(8)
    return Game.objects.get()


def test_an_honest_game_passes(game, capsys):
    call_command("audit")
    assert "Games replayed: 1." in capsys.readouterr().out


def turn_the_draw_pile_over(game):
    snapshot = Snapshot.from_json(game.snapshot)
    position = replace(snapshot.position, draw_pile=snapshot.position.draw_pile[::-1])
    game.snapshot = replace(snapshot, position=position).to_json()


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (turn_the_draw_pile_over, "its snapshot differs in draw_pile"),
        (lambda game: setattr(game, "snapshot", "{}"), "its snapshot is unreadable"),
        (lambda game: game.moves.last().delete(), "its log has"),
        (lambda game: game.moves.filter(number=1).update(body={"do": "close"}), "move 1 is illegal"),
        (lambda game: game.moves.filter(number=1).update(body=[]), "its log is unreadable"),
    ],
)
def test_a_difference_names_the_game(game, capsys, tamper, finding):
    tamper(game)
    game.save()
    with pytest.raises(CommandError, match="1 of 1 games differ"):
        call_command("audit")
    assert f"Game {game.pk}: {finding}" in capsys.readouterr().out
