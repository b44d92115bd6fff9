import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from games.engine.formats.record_files import read_records
from games.infra.layers import get_layer, user_group
from games.lobby.queries import ended_unseen
from games.profiles.services import block
from games.tables import presence
from tests.support import rigging
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db

HOUR, DAY = 3600, 86_400

HANDS = ("red-1 red-2", "red-3 red-4", "red-6 red-8")
DAY = 86_400

HANDS_OF_THREE = ("red-1 red-2 red-9", "red-3 red-4 green-0", "green-1 green-2")
DAYS = {"pace": "days", "cut_seconds": 0, "forced": False}


def test_the_lobby_lists_my_games_open_tables_and_games_to_watch(table, ana, bia, zeca):
    running = table("red-1 red-2", "red-3 red-4")
    table("red-1 red-2", "red-3 red-4", public=False)
    waiting = ana.open_table()["id"]
    ana.open_table(public=False)
    ana.open_table(bia, seats=2)
    mine = zeca.open_table()["id"]
    lobby = zeca.browser.get("/").context["pages"]
    assert lobby["mine"].ids == [mine]
    assert lobby["open"].ids == [waiting]
    assert lobby["running"].ids == [running]
    assert ana.browser.get("/").text.count("Your turn") == 2
    assert bia.browser.get("/").text.count("Your turn") == 0


@pytest.mark.parametrize("path", ["/", "/history/", "/leaderboard/", "/players/{}/", "/players/{}/history/"])
@pytest.mark.slow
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
    assert queries[0] == queries[1] <= 21


def test_a_row_goes_by_the_other_players_or_by_its_groups_round(table, ana, bia):
    table(*HANDS)
    Circle(ana, bia).deal()
    rows = BeautifulSoup(ana.browser.get("/").text, "html.parser").select("#my-games a")
    assert {row.text.strip().rpartition(" · ")[2] for row in rows} == {"Bia, Caio", "Round 1"}


def test_the_record_downloads_once_the_game_is_over(ana, bia):
    ana.open_table(bia)
    ana.post("start")
    address = f"/games/{ana.game_id}/record.json"
    assert ana.browser.get(address).status_code == 403
    bia.move("resign")
    assert next(read_records(ana.browser.get(address).content)).replay().position.winner == 0


def lobby(player):
    return player.browser.get("/").text.replace("\xa0", " ")


@pytest.mark.parametrize(("seconds", "left"), [(8 * HOUR, "8 hours"), (3 * DAY, "3 days"), (7 * DAY, "1 week")])
@pytest.mark.parametrize("card", ["red-1", "red-9"])
def test_a_fresh_turn_shows_its_whole_time_from_the_moment_the_card_lands(table, clock, ana, bia, card, seconds, left):
    table("red-1 red-9 red-2", "red-3 red-4", pace="days", turn_seconds=seconds, forced=False)
    ana.play(card)
    assert f"{left} left" in lobby(bia)
    clock.run(20)
    assert f"{left} left" in lobby(bia)


def test_the_time_left_is_not_rounded_up_by_a_day(table, clock, ana):
    table("red-1 red-2", "red-3 red-4", pace="days", turn_seconds=3 * DAY)
    clock.run(DAY - HOUR)
    assert "2 days, 1 hour left" in lobby(ana)


def test_the_lobby_hears_when_a_turn_is_given_more_time(
    table, ana, bia, monkeypatch, django_capture_on_commit_callbacks
):
    table("red-1 red-2", "red-3 red-4", pace="days", public=False, turn=1)
    told = []
    monkeypatch.setattr(get_layer(), "publish", told.extend)
    with django_capture_on_commit_callbacks(execute=True):
        ana.post("more-time")
    assert [group for group, push in told if push["type"] == "game.changed"] == [user_group(User.named("Bia").pk)]


def test_games_that_wait_for_me_come_first_by_time_left(table, ana):
    slow, theirs, urgent = (
        table(*HANDS, pace="days", turn_seconds=seconds, turn=turn) for seconds, turn in [(DAY, 0), (60, 1), (3600, 0)]
    )
    assert ana.browser.get("/").context["pages"]["mine"].ids == [urgent, slow, theirs]
    assert "<b>2</b>" in ana.browser.get("/rules/").text
    assert ana.browser.get("/games/next/").url == f"/games/{urgent}/"
    assert ana.browser.get(f"/games/next/?after={urgent}").url == f"/games/{slow}/"


def test_the_lobby_counts_what_others_wrote_until_it_is_read(table, ana, bia, caio):
    game_id = table(*HANDS_OF_THREE, **DAYS)
    first = bia.post("chat", text="oi")["version"]
    for player in (bia, ana, caio):
        player.post("chat", text="tudo bem?")
    assert "3 unread messages" in lobby(ana)
    presence.note_chat_read(User.named("Ana"), game_id, first)
    block(User.named("Ana"), User.named("Caio"))
    assert "1 unread message<" in lobby(ana)


def test_the_lobby_says_when_a_bot_plays_my_hand(table, ana, bia):
    rigging.send_away(table(*HANDS_OF_THREE, turn=2, **DAYS), 0)
    assert ["A bot is playing your hand" in lobby(player) for player in (ana, bia)] == [True, False]


def test_a_game_that_ended_meanwhile_stays_in_the_lobby_until_it_is_seen(table, clock, ana, bia, caio):
    game_id = table("red-1", *HANDS_OF_THREE[1:], pace="days")
    caio.move("resign")
    clock.run(5)
    presence.note_end_seen(User.named("Bia"), game_id)
    assert ["See how it ended" in lobby(player) for player in (ana, bia, caio)] == [True, False, False]
    clock.skip(14 * 86_400)
    assert not ended_unseen(User.named("Ana"))
