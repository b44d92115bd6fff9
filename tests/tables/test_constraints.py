"""What the database itself refuses, whatever the code does."""

import pytest
from django.db import IntegrityError

from games.models import Game, LoggedMove, Player

pytestmark = [pytest.mark.django_db, pytest.mark.breaks_a_game]


@pytest.fixture(autouse=True)
def _two_moves(table, ana, bia):
    table("red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0)
    ana.play("red-1", id="a")
    bia.play("red-4", id="a")


@pytest.mark.parametrize(
    "corrupt",
    [
        pytest.param(lambda: LoggedMove.objects.update(number=1), id="two moves with one number"),
        pytest.param(lambda: LoggedMove.objects.update(seat=0), id="one id used twice by a seat"),
        pytest.param(lambda: Player.objects.update(user=Game.objects.get().host), id="one user in two seats"),
        pytest.param(lambda: Player.objects.update(seat=0), id="two players in one seat"),
        pytest.param(lambda: Player.objects.update(bot="easy"), id="a user who is a bot"),
        pytest.param(lambda: Game.objects.update(deadline=None), id="a running game that nothing will wake"),
        pytest.param(lambda: Game.objects.update(winner=0), id="a winner of a running game"),
        pytest.param(lambda: Game.objects.update(status="finished"), id="a finished game with no winner"),
    ],
)
def test_it_cannot_be_stored(corrupt):
    with pytest.raises(IntegrityError):
        corrupt()
