"""People come late and go, games are ended for them, and organisers pause and cancel."""

import pytest

from games.accounts.models import User
from games.models import AuditEntry, Game
from games.tournaments.services import rounds
from tests.support import rigging
from tests.support.tournaments import Cup

pytestmark = [pytest.mark.django_db, pytest.mark.slow]  # each plays much of a tournament

HOUR, DAY = 3600, 86_400
SLOW = {"seats": 3, "turn_seconds": 600}


def guest_of(night, table):
    """Someone at it who is not the organiser."""
    return night.people[next(name for name in table["players"] if name != "Ana")]


def test_a_latecomer_joins_the_second_round_and_a_later_one_is_refused(cup, bia, caio):
    night = cup(3, table=SLOW, advance=1, consolation=False)
    [only] = night.start()
    night.circle.admit(bia, caio)
    night.post("join", bia)
    assert "Joining in the next round: Bia." in night.page().text
    night.finish(only)
    assert night.refusal("join", caio) == (409, "check_in_closed")
    assert sorted(night.tables()[0]["players"]) == sorted([only["players"][0], "Bia"])
    assert night.play_out()["status"] == "finished"
    assert sorted(night.places().values()) == [1, 2, 3, 3]


def test_two_latecomers_become_a_pair(cup, bia, caio):
    night = cup(4, table={"rules": {"teams": 2}, "seats": 4})
    night.start()
    night.circle.admit(bia, caio)
    night.post("join", bia)
    assert night.post("join", caio)["players"][-1] == {"name": "Caio", "place": None, "partner": "Bia", "left": False}


def test_leaving_the_check_in_leaves_no_trace_and_leaving_later_resigns(cup):
    night = cup(7, table=SLOW)
    assert "P6" not in [each["name"] for each in night.post("leave", night.people["P6"])["players"]]
    first, second = night.start()
    leaver = guest_of(night, first)
    night.post("leave", leaver)
    night.post("leave", leaver)
    assert [seat["name"] for seat in leaver.view()["players"] if seat["resigned"]] == [leaver.name]
    assert night.refusal("join", leaver) == (409, "check_in_closed")
    stayers = [name for name in first["players"] if name != leaver.name]
    night.finish(first, stayers[0])
    night.finish(second)
    assert sorted(night.read()["rounds"][0]["tables"][0]["advanced"]) == sorted(stayers)
    assert leaver.name not in [name for table in night.read()["rounds"][1]["tables"] for name in table["players"]]


def test_only_an_organiser_takes_someone_else_out(cup):
    night = cup(3)
    assert night.refusal("leave", night.people["P1"], name="P2") == (403, "not_organiser")
    assert [each["name"] for each in night.post("leave", name="P2")["players"]] == ["Ana", "P1"]


def ban(night, player):
    rigging.ban(player.name, by="Mod")


def close(night, player):
    player.browser.cookies["sessionid"] = rigging.give_password(player.name, "four words are plenty")
    player.browser.post("/settings/close/", {"password": "four words are plenty"})
    assert not User.objects.filter(username=player.name, closing=False).exists()


def remove(night, player):
    night.circle.post("remove", name=player.name)


def leave(night, player):
    night.post("leave", player)


GOING = pytest.mark.parametrize("goes", [ban, close, remove, leave])


@GOING
def test_someone_who_goes_in_the_break_is_not_dealt_in(cup, mod, tend, goes):
    night = cup(9, table=SLOW, advance=1, break_seconds=30)
    winners = [guest_of(night, table) for table in night.start()]
    for table, winner in zip(night.tables(), winners, strict=True):
        night.finish(table, winner.name)
    tend()
    goes(night, winners[0])
    tend(30)
    assert sorted(night.tables()[0]["players"]) == sorted(each.name for each in winners[1:])
    assert night.play_out()["status"] == "finished"
    assert None not in night.places().values()
    assert night.page().status_code == 200


@GOING
def test_someone_who_goes_during_a_game_does_not_go_on(cup, mod, tend, goes):
    night = cup(6, table=SLOW, consolation=False)
    first, _ = night.start()
    goer = guest_of(night, first)
    goes(night, goer)
    stayers = [name for name in first["players"] if name != goer.name]
    hands = {player.name: "blue-1" for player in Game.objects.get(pk=first["game"]).players.all()}
    rigging.lay_out(first["game"], hands | {stayers[0]: "red-1", stayers[1]: "green-1 green-2"}, stayers[0])
    night.people[stayers[0]].play("red-1")
    assert night.tables()[0]["advanced"] == stayers
    assert night.play_out()["status"] == "finished"


@GOING
def test_the_last_one_left_is_the_champion(cup, mod, tend, goes):
    night = cup(4, table={"seats": 2}, break_seconds=30)
    other = next(guest_of(night, table) for table in night.start() if "Ana" not in table["players"])
    for table in night.tables():
        night.finish(table, "Ana", other.name)
    tend()
    goes(night, other)
    tend(30)
    assert night.read()["champions"] == ["Ana"]


def test_a_dead_phone_loses_its_turns_and_holds_nobody_up(cup, tend):
    night = cup(4, table={"seats": 2, "turn_seconds": 30}, consolation=False)
    played, deserted = night.start()
    night.finish(played)
    for _ in range(10):
        tend(30)
    assert Game.objects.get(pk=deserted["game"]).status == "abandoned"
    assert [len(table["advanced"]) for table in night.read()["rounds"][0]["tables"]] == [1, 1]
    assert len(night.read()["rounds"]) == 2


def test_with_the_whole_room_away_it_waits_and_ends_in_the_end(cup, tend):
    night = cup(4, table={"seats": 2, "turn_seconds": 30})
    night.start()
    tend(600)
    tend(120)
    assert set(Game.objects.values_list("status", flat=True)) == {"paused"}
    for _ in range(4):
        tend(15 * DAY)
    assert night.read()["status"] == "finished"


def test_an_abandoned_table_is_ranked_as_its_cards_stood(cup):
    night = cup(6, table=SLOW)
    first, _ = night.start()
    hands = dict(zip(first["players"], ["red-1 red-2 red-3", "wild", "blue-1 blue-2"], strict=True))
    rigging.lay_out(first["game"], hands, first["players"][0])
    rigging.abandon(first["game"])
    assert night.tables()[0]["advanced"] == first["players"][1:]
    assert "the cards count as they stood" in night.page().text


def test_an_annulled_table_is_played_again_until_the_next_round_is_dealt(cup, mod, tend):
    night = cup(4, table={"seats": 2, "turn_seconds": 600}, break_seconds=30, consolation=False)
    first, second = night.start()
    night.play_a_round()
    mod.do("annul", f"games/game/{first['game']}")
    assert night.places()[first["players"][1]] is None
    assert "will be played again" in night.page().text
    tend(30)
    again, _ = night.tables()
    assert (again["players"], again["game"] > second["game"]) == (first["players"], True)
    night.finish(again, first["players"][1])
    tend()
    tend(30)
    mod.do("annul", f"games/game/{second['game']}")
    assert sorted(night.tables()[0]["players"]) == sorted([first["players"][1], second["players"][0]])


def test_an_annulled_final_takes_the_trophy_back_and_waits_for_the_organiser(ana, bia, mod, tend):
    night = Cup(ana, bia)
    [final] = night.start()
    night.finish(final, "Bia")
    assert night.read()["champions"] == ["Bia"]
    mod.do("annul", f"games/game/{final['game']}")
    tend(DAY)
    assert [night.read()[key] for key in ("status", "paused", "champions")] == ["running", True, []]
    assert ana.get("/players/Bia/trophies") == []
    assert "was annulled" in ana.browser.get("/").text
    night.post("resume")
    night.finish(night.tables()[0], "Ana")
    assert night.read()["champions"] == ["Ana"]


def test_a_pause_for_dinner_stops_every_clock_and_only_an_organiser_ends_it(cup, tend):
    night = cup(4, table={"seats": 2, "turn_seconds": 30})
    guest = guest_of(night, night.start()[0])
    tend(10)
    night.post("pause")
    assert night.post("pause")["paused"]
    tend(2 * HOUR)
    assert (guest.view()["status"], guest.view()["paused_by"]) == ("paused", "organiser")
    assert guest.request("POST", "resume").status_code >= 400
    guest.request("POST", "back")
    assert guest.view()["status"] == "paused"
    assert night.refusal("resume", guest) == (403, "not_organiser")
    night.post("resume")
    assert set(Game.objects.values_list("status", flat=True)) == {"playing"}
    assert not Game.objects.filter(moves__isnull=False).exists()


def test_a_pause_in_the_break_deals_nothing(cup, tend):
    night = cup(4, table={"seats": 2}, break_seconds=30, consolation=False)
    night.start()
    night.play_a_round()
    night.post("pause")
    tend(HOUR)
    night.post("resume")
    tend(29)
    assert Game.objects.count() == 2
    tend(1)
    assert Game.objects.count() == 3


@pytest.mark.parametrize("how", ["organiser", "moderator", "closed group", "forgotten pause"])
def test_cancelling_ends_its_games_and_crowns_nobody(cup, mod, tend, how):
    night = cup(4, table={"seats": 2})
    night.start()
    if how == "organiser":
        night.post("cancel")
        night.post("cancel")
    elif how == "moderator":
        mod.do("cancel", f"tournaments/tournament/{night.id}", reason="Bets")
        assert AuditEntry.objects.get().reason == "Bets"
        assert "A moderator cancelled a tournament of Os Silva: Bets" in night.organiser.browser.get("/").text
    elif how == "closed group":
        night.circle.post("close")
    else:
        night.post("pause")
    tend(14 * DAY if how == "forgotten pause" else 0)
    assert set(Game.objects.values_list("status", flat=True)) == {"abandoned"}
    assert [night.read()[key] for key in ("status", "champions")] == ["cancelled", []]
    assert night.refusal("start")[0] == night.refusal("resume")[0] == 409
    assert "The tournament was cancelled." in night.page().text


def test_a_check_in_that_nobody_starts_is_cancelled_after_two_weeks(cup, tend):
    night = cup(2)
    tend(14 * DAY - 1)
    assert night.read()["status"] == "check_in"
    tend(1)
    assert night.read()["status"] == "cancelled"


def test_a_crash_in_the_middle_of_a_deal_is_finished_by_the_worker(cup, tend, monkeypatch):
    night, deal = cup(6, table={"seats": 2}), rounds._deal
    with monkeypatch.context() as patch:
        patch.setattr(rounds, "_deal", lambda *arguments: 1 / 0 if Game.objects.exists() else deal(*arguments))
        with pytest.raises(ZeroDivisionError):
            night.post("start")
    assert Game.objects.count() == 1
    tend()
    assert Game.objects.count() == 3
