from concurrent.futures import ThreadPoolExecutor

import pytest

from games.accounts.models import User
from games.models import Game
from tests.support.players import until_answered
from tests.support.rigging import be_present, close_waiting_tables


def play_now(player, pace="live"):
    view = player.post("/play-now", pace=pace)
    player.game_id = view["id"]
    return view


@pytest.mark.django_db
def test_it_takes_the_fullest_open_public_table_of_its_pace(person, ana, bia, caio, zeca):
    ana.open_table(seats=4)
    fullest = bia.open_table(caio, seats=3)["id"]
    ana.open_table(bia, caio, seats=4, public=False)
    ana.open_table(bia, caio, seats=4, pace="days")
    ana.open_table(bia, caio, seats=4, starts_at="2030-03-05T12:00Z")
    ana.open_table(bia, seats=2)
    assert play_now(zeca)["id"] == fullest


@pytest.mark.django_db
def test_a_second_press_keeps_the_same_seat(ana):
    assert play_now(ana)["id"] == play_now(ana)["id"]
    assert Game.objects.count() == 1


@pytest.mark.django_db
def test_over_days_the_second_to_press_starts_the_game_and_the_first_is_told(ana, bia, clock, post_office):
    play_now(ana, "days")
    clock.run(3 * 24 * 3600)
    assert play_now(bia, "days")["status"] == "playing"
    assert User.named("Ana").notifications.filter(kind="dealt").exists()


@pytest.mark.django_db
def test_it_passes_over_a_live_table_that_everyone_has_walked_away_from(ana, bia, caio, clock):
    left = play_now(ana)["id"]
    clock.run(600)
    assert play_now(bia)["id"] != left
    bia.post("leave")
    be_present("Ana")
    assert play_now(caio)["id"] == left


@pytest.mark.django_db
@pytest.mark.parametrize("blocker", ["Ana", "Bia"])
def test_it_does_not_seat_people_together_when_either_has_blocked_the_other(ana, bia, blocker):
    first, second = (ana, bia) if blocker == "Ana" else (bia, ana)
    first.request("PUT", f"/me/blocked/{second.name}")
    assert play_now(ana)["id"] != play_now(bia)["id"]


@pytest.mark.django_db
def test_after_fifteen_seconds_anyone_there_may_start_with_bots(ana, bia, clock):
    play_now(ana)
    play_now(bia)
    assert bia.refusal("start-with-bots") == (403, "not_host")
    clock.run(15)
    bia.post("start-with-bots")
    view = ana.post("start-with-bots")
    assert view["status"] == "playing"
    assert [seat["bot"] for seat in view["players"]] == [False, False, True, True]


@pytest.mark.django_db
def test_at_someones_own_table_a_guest_can_only_leave_for_bots(ana, bia, clock):
    ana.open_table(bia, seats=6)
    clock.run(15)
    assert bia.refusal("start-with-bots") == (403, "not_host")
    assert bia.press("leave-for-bots").context["game"].status == "playing"
    assert len(ana.post("start-with-bots")["players"]) == 4


def test_people_who_press_together_meet(site):
    site.inside(close_waiting_tables)
    people = site.players(*"ABCDEF")

    def press(player):
        """On a busy machine the last in the queue may be told to try again."""
        return until_answered(player, "POST", "/play-now", {"pace": "days"})

    with ThreadPoolExecutor(len(people)) as pool:
        tables = [view["id"] for view in pool.map(press, people)]
    assert len(set(tables)) == 3


@pytest.mark.django_db
def test_the_lobby_shows_a_game_as_a_small_table_and_counts_who_plays(table, ana, bia):
    table("red-1 red-2 red-3", "red-4 red-6", "red-8 red-8", people=2, pace="days", cut_seconds=0)
    table("red-1 red-2 red-3", "red-4 red-6", pace="days", cut_seconds=0)
    ana.play("red-1")
    lobby = ana.browser.get("/").text
    for shown in ('aria-label="red 1"', "You: 2 cards", "Bia’s turn"):
        assert shown in lobby
    assert ana.get("/lobby")["playing"] == 2


@pytest.mark.django_db
@pytest.mark.parametrize("opened_by", ["play now", "hand"])
@pytest.mark.parametrize("button", ["against-bots", "lesson"])
def test_starting_another_live_game_gives_up_the_seat(ana, bia, opened_by, button):
    waiting = (play_now(bia) if opened_by == "play now" else bia.open_table())["id"]
    over_days = play_now(ana, "days")["id"]
    assert play_now(ana)["id"] == waiting
    ana.browser.post(f"/games/{button}/")
    assert [seat["name"] for seat in bia.view()["players"]] == ["Bia"]
    assert ana.get(f"/games/{over_days}")["seat"] == 0


@pytest.mark.django_db
def test_it_passes_over_a_table_whose_host_is_playing_elsewhere(ana, bia):
    waiting = ana.open_table(seats=2, start_when_full=True)["id"]
    ana.browser.post("/games/against-bots/")
    assert play_now(bia)["id"] != waiting


@pytest.mark.django_db
def test_it_leads_back_to_a_live_game_until_one_has_resigned(table, ana):
    running = table("red-1 red-2", "red-3 red-4", "red-6 red-8")
    assert play_now(ana)["id"] == running
    assert "You are already in this live game." in ana.browser.post("/games/play-now/", follow=True).text
    ana.move("resign")
    assert play_now(ana)["id"] != running


@pytest.mark.django_db
@pytest.mark.parametrize(
    "odd",
    [
        *({"turn_seconds": 2}, {"turn_seconds": 3600}, {"slap_seconds": 60}, {"rated": False}),
        *({"series": {"points": 500}}, {"rules": {"slap": False}}, {"rules": {"draw_until": True}}),
        *({"pace": "days", "turn_seconds": 60}, {"pace": "days", "slap_mode": "window"}),
    ],
    ids=str,
)
def test_it_gives_only_a_table_that_one_would_expect(ana, bia, odd):
    assert ana.open_table(**odd)["id"] != play_now(bia, odd.get("pace", "live"))["id"]
