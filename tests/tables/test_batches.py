"""Moves that arrive together, and deadlines that fall together, are written together, and none can spoil another."""

import asyncio
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from games.engine.formats.requests import SentMove
from games.infra.threads import Batches
from games.models import Game, LoggedMove, Player
from games.tables import pushes
from games.tables.game_view import current_view
from games.tables.services import make_move, try_moves
from games.tables.tasks import meet_deadline
from games.tables.writing import optimistic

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
    """The top card of each game that a move was made in."""
    versions = try_moves(sent)
    views = [
        version and current_view(user, game_id) for version, (user, game_id, _) in zip(versions, sent, strict=True)
    ]
    assert [view and view["version"] for view in views] == versions
    return [view and view["top"] for view in views]


def verbs(queries):
    return [query["sql"].split()[0] for query in queries]


def on_postgresql_or(*on_sqlite):
    return ["WITH"] if connection.vendor == "postgresql" else list(on_sqlite)


def moved():
    return sorted(LoggedMove.objects.values_list("game", flat=True))


def test_they_share_one_commit(games):
    ana = User.named("Ana")
    with CaptureQueriesContext(connection) as queries:
        assert all(try_moves([(ana, game_id, PLAY) for game_id in games]))
    assert verbs(queries) == on_postgresql_or("BEGIN", *["UPDATE"] * 3, *["INSERT"] * 3, "COMMIT")
    assert moved() == games


def test_games_that_another_process_has_moved_on_share_one_read(games):
    ana = User.named("Ana")
    Game.objects.update(version=7)
    with CaptureQueriesContext(connection) as queries:
        assert try_moves([(ana, game_id, PLAY.model_copy(update={"seen": 7})) for game_id in games]) == [8] * 3
    assert verbs(queries).count("SELECT") == 1


def test_one_that_is_stale_refused_or_second_at_its_table_is_left_undone(games):
    ana, bia = User.named("Ana"), User.named("Bia")
    Game.objects.filter(pk=games[0]).update(turn_seconds=60)
    sent = [(ana, games[0], PLAY), (bia, games[1], PLAY), (ana, games[2], PLAY), (ana, games[2], PLAY)]
    assert tops(sent) == [None, None, "red-1", None]
    assert moved() == games[2:]


@pytest.mark.breaks_a_game
def test_a_game_that_cannot_be_read_fails_no_other_move(games):
    optimistic.state_cache.pop(games[0])
    Player.objects.filter(game=games[0], seat=1).update(user=None, bot="dozy")
    assert tops([(User.named("Ana"), game_id, PLAY) for game_id in games]) == [None, "red-1", "red-1"]


def test_a_repeated_id_leaves_them_all_to_be_made_alone(games, ana, bia):
    ana.play("red-2", id="a")
    bia.play("red-4")
    sent = [(User.named("Ana"), game_id, PLAY) for game_id in games[1:]]
    assert tops(sent) == [None, None]
    assert moved() == [games[2]] * 2
    assert [make_move(*each)["top"] for each in sent] == ["red-1", "red-4"]


@pytest.fixture
def windows(table, ana, clock):
    """Three tables whose cut windows have just run out."""
    ids = []
    for _ in range(3):
        ids.append(table("red-1 red-2 red-3", "red-4 red-6 red-8"))
        ana.play("red-1")
    clock.skip(1.5)
    return ids


def open_windows(game_ids):
    return [game_id for game_id in game_ids if current_view(User.named("Ana"), game_id)["window"]]


def test_deadlines_share_one_commit(windows):
    with CaptureQueriesContext(connection) as queries:
        meet_deadline(*windows)
    assert verbs(queries) == on_postgresql_or("BEGIN", *["UPDATE"] * 3, "COMMIT")
    assert open_windows(windows) == []


def test_a_deadline_whose_game_is_gone_stale_or_not_due_spoils_no_other(windows, table):
    Game.objects.filter(pk=windows[0]).update(turn_seconds=60)
    not_due = table("red-1 red-2 red-3", "red-4 red-6 red-8")
    meet_deadline(10**9, not_due, *windows)
    assert open_windows(windows) == []
    assert moved() == windows


@pytest.mark.breaks_a_game
def test_a_broken_game_is_set_aside_alone(windows):
    Game.objects.filter(pk=windows[1]).update(snapshot="garbage")
    LoggedMove.objects.filter(game=windows[1]).update(body="garbage")
    meet_deadline(*windows)
    assert list(Game.objects.exclude(set_aside_at=None).values_list("pk", flat=True)) == [windows[1]]
    assert open_windows(windows[::2]) == []


def test_wakes_that_fall_together_share_the_last_ones_task(clock):
    def wake(ms, *game_ids, task="live"):
        return pushes.Wake(task, clock.now() + timedelta(milliseconds=ms), game_ids)

    waiting = [wake(26, 3), wake(25, 2), wake(0, 1), wake(1, 1), wake(4000, 1), wake(3, task="days")]
    assert list(pushes.gathered(waiting)) == [wake(3, task="days"), wake(25, 1, 2), wake(26, 3), wake(4000, 1)]
    assert [len(each.game_ids) for each in pushes.gathered(wake(0, game_id) for game_id in range(120))] == [50, 50, 20]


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
