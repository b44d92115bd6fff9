import pytest

from games.formats.record_files import read_records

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
    assert (ids(lobby["mine"]), ids(lobby["open"]), ids(lobby["running"])) == ([mine], [waiting], [running])
    assert (ana.browser.get("/").text.count("Your turn"), bia.browser.get("/").text.count("Your turn")) == (2, 0)


def test_history_lists_my_finished_games_with_their_winner(table, ana, bia, zeca):
    won = table("red-1", "red-3 red-4")
    ana.play("red-1")
    table("red-1 red-2", "red-3 red-4")
    assert ids(ana.browser.get("/history/").context["page"]) == [won]
    assert "You won" in ana.browser.get("/history/").text
    assert "Ana won" in bia.browser.get("/history/?page=nonsense").text
    assert "No finished games yet" in zeca.browser.get("/history/").text


@pytest.mark.parametrize(("path", "queries"), [("/", 14), ("/history/", 10)])
@pytest.mark.parametrize("games", [1, 4])
def test_a_list_costs_the_same_however_long(table, ana, bia, caio, django_assert_max_num_queries, path, queries, games):
    for _ in range(games):
        table("red-1", "red-3 red-4", "red-6 red-8")
        ana.play("red-1")
        table("red-1 red-2", "red-3 red-4")
        ana.open_table()
        caio.open_table()
    with django_assert_max_num_queries(queries):
        assert caio.browser.get(path).status_code == 200


def test_the_record_downloads_once_the_game_is_over(ana, bia):
    ana.open_table(bia)
    ana.post("start")
    address = f"/games/{ana.game_id}/record.json"
    assert ana.browser.get(address).status_code == 403
    bia.move("resign")
    assert read_records(ana.browser.get(address).content)[0].replay().position.winner == 0
