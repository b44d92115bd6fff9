"""Moves that arrive together are written together, and none can spoil another."""

import asyncio

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from games.engine.formats.requests import SentMove
from games.infra.threads import Batches
from games.models import Game, LoggedMove
from games.tables.services import make_move, try_moves

pytestmark = pytest.mark.django_db(transaction=True)

PLAY = SentMove(do="play", card="red-1", id="a")


@pytest.fixture
def games(table, ana):
    """Three tables that this process has kept."""
    ids = []
    for _ in range(3):
        ids.append(table("red-1 red-2 red-3", "red-4 red-6 red-8", cut_seconds=0))
        ana.refused("draw")
    return ids


def tops(sent):
    return [view and view["top"] for view in try_moves(sent)]


def moved():
    return sorted(LoggedMove.objects.values_list("game", flat=True))


def test_they_share_one_commit(games):
    ana = User.named("Ana")
    with CaptureQueriesContext(connection) as queries:
        assert tops([(ana, game_id, PLAY) for game_id in games]) == ["red-1"] * 3
    each_on_sqlite = ["BEGIN", *["UPDATE"] * 3, *["INSERT"] * 3, "COMMIT"]
    expected = ["WITH"] if connection.vendor == "postgresql" else each_on_sqlite
    assert [query["sql"].split()[0] for query in queries] == expected
    assert moved() == games


def test_one_that_is_stale_refused_or_second_at_its_table_is_left_undone(games):
    ana, bia = User.named("Ana"), User.named("Bia")
    Game.objects.filter(pk=games[0]).update(turn_seconds=60)
    sent = [(ana, games[0], PLAY), (bia, games[1], PLAY), (ana, games[2], PLAY), (ana, games[2], PLAY)]
    assert tops(sent) == [None, None, "red-1", None]
    assert moved() == games[2:]


def test_a_repeated_id_leaves_them_all_to_be_made_alone(games, ana, bia):
    ana.play("red-2", id="a")
    bia.play("red-4")
    sent = [(User.named("Ana"), game_id, PLAY) for game_id in games[1:]]
    assert tops(sent) == [None, None]
    assert moved() == [games[2]] * 2
    assert [make_move(*each)["top"] for each in sent] == ["red-1", "red-4"]


def test_a_batch_is_all_that_came_meanwhile_and_its_failure_is_its_own():
    seen = []

    def invert(numbers):
        seen.append(numbers)
        return [1 / number for number in numbers]

    async def submit_twice():
        batches = Batches(invert)
        failed = await asyncio.gather(*map(batches.submit, [0, 1]), return_exceptions=True)
        return [type(error) for error in failed], await asyncio.gather(*map(batches.submit, [2, 4]))

    assert asyncio.run(submit_twice()) == ([ZeroDivisionError] * 2, [0.5, 0.25])
    assert seen == [[0, 1], [2, 4]]
