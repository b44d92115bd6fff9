import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.formats.record_files import read_records
from unosite.accounts.models import User

pytestmark = pytest.mark.django_db


def ids(games):
    return [game.pk for game in games]


def test_the_lobby_lists_my_games_open_tables_and_games_to_watch(table, ana, bia, zeca):
    running = table("red-1 red-2", "red-3 red-4")
    table("red-1 red-2", "red-3 red-4", public=False)
    waiting = ana.open_table()["id"]
    ana.open_table(public=False)
    ana.open_table(bia, seats=2)
    mine = zeca.open_table()["id"]
    lobby = zeca.browser.get("/").context
    assert ids(lobby["mine"]) == [mine]
    assert ids(lobby["open"]) == [waiting]
    assert ids(lobby["running"]) == [running]
    assert ana.browser.get("/").text.count("Your turn") == 2
    assert bia.browser.get("/").text.count("Your turn") == 0


@pytest.mark.parametrize("path", ["/", "/history/", "/leaderboard/", "/players/{}/", "/players/{}/history/"])
def test_a_list_makes_as_many_queries_however_long(table, clock, ana, bia, caio, path):
    queries = []
    caio.browser.get("/")  # the day's first page also renews the login
    for games in (1, 4):
        for _ in range(games):
            table("red-1", "red-3 red-4", "red-6 red-8")
            ana.play("red-1")
            table("red-1 red-2", "red-3 red-4")
            ana.open_table()
            ana.press("invite", name="Caio")
            caio.open_table()
        clock.run(0)
        with CaptureQueriesContext(connection) as captured:
            assert caio.browser.get(path.format(User.named("Ana").pk)).status_code == 200
        queries.append(len(captured))
    assert queries[0] == queries[1] <= 18


def test_the_record_downloads_once_the_game_is_over(ana, bia):
    ana.open_table(bia)
    ana.post("start")
    address = f"/games/{ana.game_id}/record.json"
    assert ana.browser.get(address).status_code == 403
    bia.move("resign")
    assert next(read_records(ana.browser.get(address).content)).replay().position.winner == 0
