from datetime import timedelta

import pytest

from games.accounts.models import User
from games.groups.models import Group, Member, Round
from games.groups.services import rounds
from games.groups.tasks import tend_groups
from games.models import Game
from tests.support import rigging
from tests.support.groups import Circle
from tests.support.services import race

pytestmark = pytest.mark.django_db

MINUTE, HOUR, DAY = 60, 3600, 86_400
REMINDER, DEALT = "Your game starts soon", "Your game has begun"
MOVED = "The time of your game has changed"


def tend(clock, seconds):
    clock.run(seconds)
    tend_groups()
    clock.run(0)


def test_everyone_who_is_in_is_dealt_a_private_game_with_the_saved_settings(ana, bia, caio, zeca):
    group = Circle(ana, bia, caio, zeca, table={"pace": "days", "public": True, "rules": {"cut": False}})
    group.post("members", zeca, **{"in": False})
    [names] = group.deal()
    view = bia.view()
    assert sorted(names) == ["Ana", "Bia", "Caio"]
    assert view["status"] == "playing"
    assert view["public"] is False
    assert view["pace"] == "days"
    assert view["rules"]["cut"] is False
    assert view["players"][view["host"]]["name"] == "Ana"
    assert group.read()["running"] == [view["id"]]


def test_members_watch_and_nobody_else_does(family, bia, caio, zeca):
    family.post("members", caio, **{"in": False})
    family.deal()
    caio.game_id = zeca.game_id = bia.game_id
    view = caio.view()
    assert view["seat"] is None
    assert view["hand"] == []
    assert view["invite"] is None
    assert caio.refusal("moves", do="draw") == caio.refusal("chat", text="psst") == (403, "not_seated")
    assert zeca.refusal("moves", do="draw") == zeca.refusal("chat", text="psst") == (404, "not_found")
    assert zeca.request("GET", "").status_code == 404
    assert zeca.get("/lobby")["running"] == []
    family.post("remove", name="Caio")
    assert caio.request("GET", "").status_code == 404


def test_one_person_is_too_few(ana):
    assert Circle(ana).refusal("rounds") == (409, "too_few_players")


def test_a_repeat_gets_the_same_games_and_a_later_one_is_refused(family, clock):
    family.post("settings", table={"pace": "days"})
    first = family.post("rounds")
    assert family.post("rounds") == first
    clock.skip(2 * MINUTE)
    assert family.refusal("rounds") == (409, "round_running")
    assert family.post("rounds", after=0) == first
    second = family.post("rounds", after=1, even_if_running=True)
    assert family.post("rounds", after=1, even_if_running=True) == second != first


@pytest.mark.django_db(transaction=True)
def test_twice_at_once_deals_once(person, ana):
    group = Circle(ana, *(person(f"P{number}") for number in range(11)), table={"seats": 2})
    answers = race(*[lambda: group.post("rounds")] * 3)
    assert answers == [{"games": sorted(Game.objects.values_list("pk", flat=True), key=answers[0]["games"].index)}] * 3
    assert Game.objects.count() == 6


def test_two_hundred_people(ana, clock):
    group = Circle(ana, table={"seats": 6})
    users = User.objects.bulk_create(User(username=f"p{n}", name_key=f"p{n}") for n in range(199))
    Member.objects.bulk_create(Member(group_id=group.id, user=user, joined_at=clock.now()) for user in users)
    tables = group.deal()
    assert sorted(map(len, tables)) == [5] * 4 + [6] * 30
    assert len({name for table in tables for name in table}) == 200


def test_people_meet_everyone_in_turn_but_for_a_block(ana, bia, caio, zeca):
    group = Circle(ana, bia, caio, zeca, table={"seats": 2})

    def anas_opponent():
        [table] = (names for names in group.play_a_round() if "Ana" in names)
        return table[1]

    assert sorted(anas_opponent() for _ in range(3)) == ["Bia", "Caio", "Zeca"]
    bia.request("PUT", "/me/blocked/Ana")
    assert sorted(anas_opponent() for _ in range(4)) == ["Caio", "Caio", "Zeca", "Zeca"]


def test_a_crash_in_the_middle_is_finished_by_the_worker(ana, bia, caio, zeca, clock, monkeypatch):
    group = Circle(ana, bia, caio, zeca, table={"seats": 2, "pace": "days"})
    deal = rounds._deal
    with monkeypatch.context() as patch:
        patch.setattr(rounds, "_deal", lambda *arguments: 1 / 0 if Game.objects.exists() else deal(*arguments))
        with pytest.raises(ZeroDivisionError):
            group.post("rounds")
    tend(clock, 11)
    assert len(group.read()["running"]) == Game.objects.count() == 2


def test_someone_who_ended_away_sits_out_until_they_return(family, ana, bia, caio):
    [names] = family.deal()
    rigging.send_away(ana.game_id, names.index("Caio"))
    ana.move("resign")
    bia.move("resign")
    assert family.table() == [("Ana", 0, 1, 0), ("Bia", 0, 1, 0), ("Caio", 0, 1, 0)]
    family.page(by=caio, **{"X-Redraw": "1"})
    assert family.who_is_in() == ["Ana", "Bia"]
    assert "Welcome back!" in family.page(by=caio).text
    assert family.who_is_in() == ["Ana", "Bia", "Caio"]


def test_so_does_someone_on_vacation(family, caio):
    caio.post("/me/vacation", days=2)
    assert sorted(*family.deal()) == family.who_is_in() == ["Ana", "Bia"]


@pytest.mark.parametrize("on", [True, False])
def test_the_next_round_deals_itself_once(family, clock, on):
    family.post("settings", auto_deal=on, table={"turn_seconds": HOUR})
    tend(clock, 5 * MINUTE)
    assert not Round.objects.exists()
    family.play_a_round()
    tend(clock, 0)
    tend(clock, 59)
    assert Round.objects.count() == 1
    tend(clock, 1)
    tend(clock, 5 * MINUTE)
    assert Round.objects.count() == 1 + on


def test_saving_the_settings_between_live_rounds_keeps_the_next_one(family, clock):
    family.post("settings", auto_deal=True, table={"turn_seconds": HOUR})
    family.play_a_round()
    tend(clock, 0)
    family.post("settings", name="Os Souza")
    tend(clock, MINUTE)
    assert Round.objects.count() == 2


def test_over_days_it_waits_for_a_second_player(ana, bia, clock):
    group = Circle(ana, bia, auto_deal=True, table={"pace": "days"})
    group.play_a_round()
    group.post("members", bia, **{"in": False})
    tend(clock, DAY)
    assert group.read()["running"] == []
    group.post("members", bia, **{"in": True})
    tend(clock, MINUTE)
    assert len(group.read()["running"]) == 1


def test_a_round_at_a_set_time_reminds_and_seats_a_latecomer(post_office, family, zeca, caio, clock):
    User.objects.update(time_zone="UTC")
    at = clock.now() + timedelta(hours=11)  # in everyone's quiet hours
    family.post("settings", table={"turn_seconds": HOUR})
    family.post("members", caio, **{"in": False})
    assert family.post("rounds", starts_at=at.isoformat()) == {"games": []}
    assert b"DTSTART:20300304T230000Z" in family.page("calendar.ics").content
    tend(clock, 10.4 * HOUR)
    assert post_office.subjects() == [("bia", MOVED)]
    post_office.raw.clear()
    tend(clock, 0.1 * HOUR)
    tend(clock, MINUTE)
    assert sorted(post_office.subjects()) == [("ana", REMINDER), ("bia", REMINDER)]
    assert "Monday, 4 March, 23:00 (UTC)" in post_office.messages[0].get_content()
    family.admit(zeca)
    tend(clock, 29 * MINUTE)
    tend(clock, MINUTE)
    assert sorted(Game.objects.get().players.values_list("name", flat=True)) == ["Ana", "Bia", "Zeca"]
    assert family.read()["round_at"] is None
    clock.run(1)
    assert sorted(post_office.subjects()[2:]) == [("ana", "Your game has begun"), ("bia", "Your game has begun")]


def test_those_who_are_offline_hear_of_the_deal(post_office, family, clock):
    family.deal()
    clock.run(1)
    assert sorted(post_office.subjects()) == [("ana", DEALT), ("bia", DEALT), ("caio", DEALT)]


def test_a_time_can_be_called_off_and_one_with_too_few_is_told(ana, clock):
    group = Circle(ana, table={"starts_at": (clock.now() + timedelta(hours=1)).isoformat()})
    assert ana.request("DELETE", f"{group.path}/rounds/next").json()["round_at"] is None
    group.post("rounds", starts_at=(clock.now() + timedelta(hours=1)).isoformat())
    tend(clock, HOUR)
    assert "was not dealt, as fewer than two were in" in ana.browser.get("/").text
    assert Group.objects.get().round_at is None


@pytest.mark.parametrize(("minutes_before", "stays"), [(25, True), (4, False)])
def test_a_warm_up_round_leaves_the_set_one_alone(family, clock, minutes_before, stays):
    family.post("rounds", starts_at=(clock.now() + timedelta(minutes=minutes_before)).isoformat())
    family.deal()
    assert (family.read()["round_at"] is not None) == stays


@pytest.mark.parametrize(("pace", "deals"), [("live", False), ("days", True)])
def test_calling_a_time_off_is_told_and_deals_no_live_round(post_office, family, ana, clock, pace, deals):
    family.post("settings", auto_deal=True, table={"pace": pace})
    family.post("rounds", starts_at=(clock.now() + timedelta(days=5)).isoformat())
    family.play_a_round()
    tend(clock, 2 * DAY)
    post_office.raw.clear()
    ana.request("DELETE", f"{family.path}/rounds/next")
    clock.run(1)
    assert sorted(post_office.subjects()) == [("bia", MOVED), ("caio", MOVED)]
    tend(clock, 2 * MINUTE)
    assert bool(family.read()["running"]) == deals


def test_a_rematch_stays_private_and_is_the_groups_only_for_a_member(family, ana, bia, caio):
    family.play_a_round()
    again = ana.post("rematch")
    assert again["group"] == family.id
    assert ana.refusal(f"/games/{again['id']}/settings", public=True) == (409, "private_chat")
    ana.post(f"/games/{again['id']}/cancel")
    family.post("leave", bia)
    assert bia.post("rematch")["group"] is None
    assert "Os Silva" not in bia.browser.get("/").text


def test_the_page_says_when_a_round_waits_for_a_vacation(ana, bia):
    circle = Circle(ana, bia, table={"pace": "days"})
    circle.deal()
    assert "(on vacation)" not in circle.page().text
    for each in (ana, bia):
        each.post("/me/vacation", days=5)
    assert "(on vacation)" in circle.page().text
