from itertools import permutations

import pytest

pytestmark = pytest.mark.django_db

HANDS = ("red-1", "red-3 red-4", "red-6 red-7", "blue-1 blue-2")


def names(view):
    return [seat["name"] for seat in view["players"]]


@pytest.fixture
def ended(table, ana):
    table(*HANDS, name="Copa")
    return ana.play("red-1")


def room(player, view):
    return player.browser.get(f"/games/{view['id']}/")


def test_everyone_is_invited_by_notification_and_in_the_lobby(post_office, ended, ana, bia, caio, clock):
    again = bia.post("rematch")
    bia.post("rematch")
    clock.run(1)
    assert sorted(post_office.subjects()) == [("ana", "You are invited"), ("caio", "You are invited")]
    assert "Bia asks for a rematch." in post_office.messages[0].get_content()
    assert "Bia asks for a rematch" in caio.browser.get("/").text
    assert [each["table"]["id"] for each in ana.get("/invitations")] == [again["id"]]
    assert again["name"] == "Copa"


def test_but_not_across_a_block(ended, ana, bia, caio):
    caio.request("PUT", "/me/blocked/Bia")
    again = bia.post("rematch")
    assert [each["guest"] for each in bia.get(f"/games/{again['id']}/invitations")] == ["Ana"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_seating_order_is_kept(ended, ana, bia, caio, order):
    for at in order:
        view = [ana, bia, caio][at].post("rematch")
    assert names(view) == names(ended)
    assert view["status"] == "playing"


def test_the_room_names_who_is_awaited_and_warns_before_a_bot_takes_a_seat(ended, ana, bia, caio):
    again = caio.post("rematch")
    assert "Still awaited: Ana, Bia. A bot would take one of their seats" in room(caio, again).text
    bia.post(f"/games/{again['id']}/decline")
    assert "Still awaited" not in room(caio, again).text
    caio.post(f"/games/{again['id']}/bots")
    view = ana.post("rematch")
    assert [seat["bot"] or seat["name"] for seat in view["players"]] == ["Ana", True, "Caio", True]
    assert names(view)[3] == names(ended)[3]


def test_the_tally_runs_on_and_leaves_out_an_annulled_game(table, mod, ana, bia):
    first = table("red-1", "red-3 red-4")
    ana.play("red-1")
    for loser in (ana, ana, None):
        view = ana.post("rematch")
        if loser:
            ana.game_id = bia.game_id = bia.post("rematch")["id"]
            loser.move("resign")
    assert room(ana, view).context["tally"] == [{"name": "Bia", "wins": 2}, {"name": "Ana", "wins": 1}]
    mod.do("annul", f"games/game/{first}")
    assert ana.get(f"/games/{view['id']}/tally") == [{"name": "Bia", "wins": 2}, {"name": "Ana", "wins": 0}]


def test_a_spectator_follows_and_is_offered_no_seat(ended, ana, zeca):
    again = ana.post("rematch")
    assert zeca.view()["rematch"] == again["id"]
    assert "Awaited" in room(zeca, again).text
    assert "Take a seat" not in room(zeca, again).text


def test_inviting_offers_the_people_one_has_played_with(ended, ana, bia, caio, zeca):
    ana.open_table(zeca)  # which is never dealt
    assert ana.get("/me/played-with") == ["Bia", "Caio"]
    view = ana.open_table()
    ana.press("invite", name="Bia")
    assert [user.username for user in room(ana, view).context["played_with"]] == ["Caio"]
    caio.request("PUT", "/me/blocked/Ana")
    assert ana.get("/me/played-with") == ["Bia"]


def test_whoever_asked_hears_when_it_is_accepted_much_later(post_office, table, ana, bia, clock):
    table("red-1", "red-3 red-4")
    ana.play("red-1")
    ana.post("rematch")
    clock.run(3600)
    bia.post("rematch")
    clock.run(1)
    assert post_office.subjects() == [("bia", "You are invited"), ("ana", "Your game has begun")]
