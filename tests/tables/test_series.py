import re

import pytest
from django.db import OperationalError

from games.accounts.models import User
from games.models import Game, Result
from games.profiles.closing import close_account
from games.tables.tasks import meet_deadline
from games.tables.writing import locking
from games.tables.writing.locking import locked
from tests.support import rigging
from tests.support.groups import Circle
from tests.support.results import go_on, win
from tests.support.services import race

pytestmark = pytest.mark.django_db

HANDS = ("red-1", "wild green-skip", "blue-9")  # worth 79 to Ana


def names(view):
    return [seat["name"] for seat in view["players"]]


@pytest.mark.parametrize("goal", [{}, {"points": 1, "wins": 1}, {"points": 0}, {"wins": "2"}, 500])
def test_a_bad_goal_is_named(ana, goal):
    answer = ana.request("POST", "/games", {"series": goal})
    assert answer.status_code == 422
    assert "series" in answer.json()["message"]


def test_a_series_to_points_from_its_first_game_to_its_winner(table, ana, bia, caio, clock):
    first = table(*HANDS, series={"points": 100}, public=False, name="Copa", rules={"cut": False})
    assert ana.view()["points"] is None
    view = ana.play("red-1")
    assert (view["points"], view["series"]["scores"]) == (79, {"Ana": 79, "Bia": 0, "Caio": 0})
    assert ana.refusal("rematch") == (409, "series_goes_on")
    clock.run(5)
    assert ana.view()["series"]["next"] is None

    view = go_on(clock, ana, bia, caio)
    assert view["status"] == "playing"
    assert view["name"] == "Copa"
    assert view["rules"]["cut"] is False
    assert view["public"] is False
    assert names(view) == ["Ana", "Bia", "Caio"]
    assert view["series"]["number"] == 2
    before, now = Game.objects.order_by("pk")
    assert now.dealer == (before.dealer + 1) % 3
    assert now.seed != before.seed
    assert "Series to 100 points, game 2: Ana 79, Bia 0, Caio 0." in bia.browser.get("/").text
    win(bia, Ana="blue-2", Caio="blue-3")

    go_on(clock, ana, bia, caio)
    series = win(ana, Bia="blue-skip", Caio="blue-1")["series"]
    assert (series["scores"], series["winner"]) == ({"Ana": 100, "Bia": 5, "Caio": 0}, "Ana")
    clock.run(60)
    assert Game.objects.count() == 3
    assert Result.objects.filter(rated=True).count() == 9
    sheet = caio.browser.get(f"/games/{first}/match/").context["sheet"]
    assert [line.gains for line in sheet] == [[("Ana", 79)], [("Bia", 5)], [("Ana", 21)]]
    assert "Ana won the series!" in caio.browser.get("/history/").text
    again = ana.post("rematch")["series"]
    assert again["points"] == 100
    assert again["number"] == 1
    assert again["scores"] == {"Ana": 0}


def test_a_series_to_wins_with_a_bot(table, mod, ana, clock):
    first = table("red-1", "wild", people=1, series={"wins": 2})
    ana.play("red-1")
    assert "Series to 2 wins, game 1: Ana 1" in mod.browser.get(f"/admin/games/game/{first}/change/").text
    bot = names(go_on(clock, ana))[1]
    assert win(ana, **{bot: "blue-1"})["series"]["winner"] == "Ana"


@pytest.mark.parametrize("how", ["resigns", "ends away", "is banned between games", "closes between games"])
def test_someone_leaves_and_the_rest_go_on(table, mod, ana, bia, caio, clock, how):
    first = table(*HANDS, series={"wins": 3}, public=False)
    Game.objects.update(dealer=0)
    if how == "resigns":
        bia.move("resign")
    elif how == "ends away":
        rigging.send_away(first, 1)
    ana.play("red-1")
    if how == "is banned between games":
        rigging.ban("Bia", by="Mod")
    elif how == "closes between games":
        close_account(User.named("Bia"))
    view = go_on(clock, ana, caio)
    assert view["series"]["scores"] == {"Ana": 1, "Caio": 0}
    assert Game.objects.get(pk=view["id"]).dealer == names(view).index("Caio")
    if how == "resigns":
        assert bia.request("GET", f"/games/{view['id']}").status_code == 404
        assert len(bia.browser.get(f"/games/{first}/match/").context["sheet"]) == 1


@pytest.mark.parametrize(
    ("people", "then", "winner"),
    [(2, "resign", "Bia"), (2, "abandon", None), (2, "stand-in wins", "Bia"), (1, "resign", "a bot")],
)
def test_it_ends_early(table, ana, bia, clock, people, then, winner):
    game_id = table("red-1", *["blue-1 blue-2"] * (3 - people), people=people, series={"wins": 3})
    if then == "resign":
        ana.move("resign")
    elif then == "abandon":
        with locked(game_id) as held:
            held.end("abandoned")
    else:
        rigging.send_away(game_id, 0)
    clock.run(3000)
    view = ana.view()
    assert Game.objects.count() == 1
    assert view["series"]["winner"] == (names(view)[view["winner"]] if winner == "a bot" else winner)
    assert view["series"]["scores"]["Ana"] == 0


@pytest.mark.django_db(transaction=True)
def test_a_crash_between_games_neither_loses_the_next_nor_deals_it_twice(table, ana, clock, monkeypatch):
    game_id = table(*HANDS, series={"wins": 2})
    ana.play("red-1")
    clock.skip(60)
    deal_next = locking._deal_next_game

    def and_then_lose_the_database(held):
        deal_next(held)
        raise OperationalError("server closed the connection unexpectedly")

    with monkeypatch.context() as patch:
        patch.setattr(locking, "_deal_next_game", and_then_lose_the_database)
        meet_deadline(game_id)
    assert Game.objects.count() == 1
    race(*[lambda: meet_deadline(game_id)] * 3)
    assert [game.pk for game in Game.objects.exclude(pk=game_id)] == [ana.view()["series"]["next"]]


def test_over_days_the_letter_has_the_score(post_office, table, ana, clock):
    table(*HANDS, series={"points": 500}, pace="days")
    ana.play("red-1")
    clock.run(1)
    assert "Series to 500 points, game 1: Ana 79, Bia 0, Caio 0." in post_office.messages[0].get_content()


def test_a_groups_round_lasts_as_long_as_its_series_and_each_game_counts(ana, bia, clock):
    group = Circle(ana, bia, table={"series": {"wins": 2}, "turn_seconds": 600})
    group.deal()
    win(ana, Bia="blue-1")
    clock.skip(2)
    assert group.read()["running"] == [ana.game_id]
    go_on(clock, ana, bia)
    win(bia, Ana="blue-1")
    go_on(clock, ana, bia)
    clock.skip(120)
    assert group.refusal("rounds") == (409, "round_running")
    win(ana, Bia="blue-1")
    assert group.table() == [("Ana", 20, 3, 2), ("Bia", 10, 3, 1)]
    assert group.read()["running"] == []


def test_someone_who_is_removed_from_the_group_leaves_its_series_and_is_told(ana, bia, caio, clock):
    group = Circle(ana, bia, caio, table={"series": {"wins": 3}, "turn_seconds": 600})
    group.deal()
    group.post("remove", name="Caio")
    win(ana, Bia="blue-1", Caio="blue-2")
    assert sorted(names(go_on(clock, ana))) == ["Ana", "Bia"]
    assert "An organiser has removed you from Os Silva." in caio.browser.get("/").text
    for page in ("", "games/"):
        assert "Series to 3 wins, game 2: Ana 1, Bia 0." in group.page(page).text
        assert re.search(r"·\s*Your game\s*<", group.page(page).text)


def test_the_lobby_keeps_only_the_latest_result_of_a_series_and_puts_a_turn_first(table, ana, bia, clock):
    table(*HANDS[:2], series={"wins": 5}, pace="days", forced=False)
    ana.play("red-1")
    go_on(clock, ana, bia)
    win(ana, Bia="blue-1")
    go_on(clock, ana, bia)
    rigging.lay_out(bia.game_id, {"Ana": "red-1", "Bia": "red-2 red-3"}, first="Bia")
    page = bia.browser.get("/").text
    assert page.count("See how it ended") == 1
    assert page.index("Your turn") < page.index("See how it ended")


def test_the_page_warns_that_resigning_leaves_the_series_and_offers_no_order_for_a_rule_that_is_off(table, ana):
    page = ana.browser.get(f"/games/{table(*HANDS, series={'wins': 2}, pace='days', rules={'cut': False})}/").text
    assert "You also leave the series." in page
    assert "Cut in for me" not in page
    assert "Call UNO when a swap" in page
