"""The features against each other, in a group that plays a series over days."""

import pytest

from games.accounts.models import User
from games.profiles.closing import close_account
from tests.support import rigging
from tests.support.groups import Circle
from tests.support.players import take_try
from tests.support.results import go_on, win

pytestmark = pytest.mark.django_db

DAY = 86_400
OTHERS = {"Bia": "blue-1 blue-2", "Caio": "green-1 green-2 green-3"}


@pytest.fixture
def series(ana, bia, caio):
    group = Circle(ana, bia, caio, table={"pace": "days", "slap_mode": "ahead", "series": {"wins": 2}})
    group.deal()
    for each in (ana, bia, caio):
        each.post("orders", forced=False)
    return group


def hand_sizes(view):
    return {seat["name"]: seat["cards"] for seat in view["players"]}


def test_a_plan_wins_a_game_and_does_not_pass_to_the_next(series, clock, ana, bia, caio):
    take_try(ana, clock, 420)
    rigging.lay_out(ana.game_id, {"Ana": "red-1", **OTHERS}, first="Ana")
    ana.post("plan", moves=[{"card": "red-1"}])
    bia.post("plan", moves=[], fill=True)
    clock.run(2)
    view = go_on(clock, ana, bia, caio)
    assert view["series"]["scores"] == {"Ana": 1, "Bia": 0, "Caio": 0}
    assert bia.view()["plan"] is None
    assert view["orders"]["forced"] is False
    assert view["slap_ahead_ms"] == 420
    assert series.table() == [("Ana", 10, 1, 1), ("Bia", 1, 1, 0), ("Caio", 0, 1, 0)]


def test_a_pause_holds_a_plan_and_a_nine_and_keeps_the_slaps_taken_ahead(series, clock, ana, bia, caio):
    for each, ms in ((ana, 300), (bia, 900), (caio, 500)):
        take_try(each, clock, ms)
    rigging.lay_out(ana.game_id, {"Ana": "red-9 red-1", **OTHERS}, first="Ana")
    ana.post("plan", moves=[{"card": "red-9"}])
    for top in ("red-5", "red-9"):
        ana.post("pause")
        clock.run(DAY)
        assert ana.view()["top"] == top
        assert hand_sizes(ana.view())["Bia"] == 2
        ana.post("resume")
        clock.run(2)
    clock.run(10)
    assert hand_sizes(ana.view()) == {"Ana": 1, "Bia": 3, "Caio": 3}


def test_a_series_waits_for_a_vacation_and_the_next_round_need_not(series, clock, ana, bia, caio):
    bia.post("/me/vacation", days=10)
    win(ana, **OTHERS)
    waiting = go_on(clock, ana, bia, caio)["id"]
    rigging.lay_out(waiting, {"Ana": "red-1 red-2", **OTHERS}, first="Bia")
    clock.run(9 * DAY)
    assert bia.view()["log"] == []
    assert [sorted(names) for names in series.deal(even_if_running=True)] == [["Ana", "Caio"]]


def test_the_round_ends_though_its_organiser_is_banned_and_the_heir_deals(series, clock, mod, ana, bia, caio):
    rigging.lay_out(bia.game_id, {"Ana": "yellow-1 yellow-2", "Bia": "red-1", "Caio": "green-1"}, first="Bia")
    rigging.ban("Ana", by="Mod")
    bia.play("red-1")
    assert sorted(hand_sizes(go_on(clock, bia, caio))) == ["Bia", "Caio"]
    assert win(bia, Caio="green-1")["series"]["winner"] == "Bia"
    assert series.read(bia)["running"] == []
    assert len(series.post("rounds", bia)["games"]) == 1


def test_two_closed_accounts_keep_their_own_scores_in_a_series(series, ana, bia):
    win(bia, Ana="blue-1", Caio="green-1 green-2")
    before = [seat["name"] for seat in ana.view()["players"]]
    for name in ("Bia", "Caio"):
        close_account(User.named(name))
    after = {name: (seat["name"], seat["score"]) for name, seat in zip(before, ana.view()["players"], strict=True)}
    assert after == {"Ana": ("Ana", 0), "Bia": ("Anon", 1), "Caio": ("Anon", 0)}


def test_a_champion_who_closes_their_account_stays_as_anon(series, clock, ana, bia, caio):
    win(bia, Ana="blue-1", Caio="green-1 green-2")
    go_on(clock, ana, bia, caio)
    series.post("seasons/end")
    close_account(User.named("Bia"))
    assert ana.get(f"{series.path}/seasons/1")["champions"] == ["Anon"]
    for page in ("", "games/", "seasons/1/", "seasons/1/standings.csv"):
        assert "Anon" in series.page(page).text
        assert "Bia" not in series.page(page).text
