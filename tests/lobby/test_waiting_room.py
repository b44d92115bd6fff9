import pytest

from games.models import Game
from tests.support.forms import TABLE_FORM, errors_on

pytestmark = pytest.mark.django_db
DAY = 86_400


def seated(player):
    return [seat["name"] for seat in player.view()["players"]]


def test_the_form_opens_a_private_table_with_the_chosen_settings(ana):
    form = ana.browser.get("/games/new/").context["form"]
    assert [field.value() for field in [form["public"], *form.house_rules()]] == [False] + [True] * 6 + [False] * 10
    ana.browser.post(
        "/games/new/", {**TABLE_FORM, "pace": "days", "days_turn": 28_800, "slap": "on", "two_decks": "on"}
    )
    game = Game.objects.get()
    assert game.public is False
    assert game.pace == "days"
    assert game.turn_seconds == 28_800
    assert game.slap_seconds == 10
    assert (game.options.slap, game.options.cut, game.options.decks) == (True, False, 2)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"seats": 11}, "11 is not one of"),
        ({"slap_seconds": 0}, "greater than or equal to"),
        ({"cut_seconds": "nan"}, "Enter a number"),
        ({"pace": ""}, "is required"),
    ],
)
def test_a_bad_form_comes_back_with_the_cause(ana, fields, why):
    assert why in errors_on(ana.browser.post("/games/new/", {**TABLE_FORM, **fields}))
    assert not Game.objects.exists()


def test_an_invite_link_survives_signing_up(client, ana):
    link = f"/join/{ana.open_table(public=False)['invite']}/"
    assert f"/accounts/signup/?next={link}" in client.get(link).text
    answer = client.post("/accounts/signup/", {"username": "Duda", "password1": "tapa no monte", "next": link})
    assert answer.url == link
    assert "Take a seat" in client.get(link).text
    assert seated(ana) == ["Ana"]
    assert client.post(link).url == client.get(link).url == f"/games/{ana.game_id}/"
    assert seated(ana) == ["Ana", "Duda"]


def test_an_invitation_that_comes_too_late_says_so(ana, bia, zeca):
    link = f"/join/{ana.open_table(bia, seats=2)['invite']}/"
    assert "Every seat at this table is taken." in zeca.browser.post(link, follow=True).text
    ana.post("start")
    assert "This game has already started" in zeca.browser.get(link).text
    assert zeca.browser.get("/join/unknown/").status_code == 404


def test_seats_close_up_and_the_table_passes_on_when_the_host_leaves(ana, bia, caio):
    ana.open_table()
    ana.post("bots")
    for guest in (bia, caio):
        guest.game_id = ana.game_id
        guest.press("join")
    ana.press("leave")
    assert seated(bia) == ["Capivara", "Bia", "Caio"]
    assert bia.view()["host"] == 1
    bia.press("start")
    assert caio.view()["seat"] == 2
    assert len(caio.view()["hand"]) == 7
    assert "The game has already started." in caio.press("leave").text


def test_the_last_person_to_leave_closes_the_table(ana):
    ana.open_table()
    ana.press("bots", level="easy")
    ana.press("leave")
    assert Game.objects.get().status == "abandoned"


def test_only_the_host_removes_a_player_or_cancels(ana, bia, caio):
    ana.open_table(bia, caio)
    assert "Only the host can do that." in bia.press("remove", name="Caio").text
    assert "Only the host can do that." in bia.press("cancel").text
    ana.press("remove", name="Caio")
    assert "There is no such seat" in ana.press("remove", name="Caio").text
    assert seated(ana) == ["Ana", "Bia"]
    ana.press("cancel")
    assert "closed before any cards were dealt" in bia.browser.get(f"/games/{bia.game_id}/").text


def test_a_private_table_is_hidden_from_strangers_and_visitors(client, ana, zeca):
    zeca.game_id = ana.open_table(public=False)["id"]
    assert zeca.browser.get(f"/games/{zeca.game_id}/").status_code == zeca.press("join").status_code == 404
    assert client.get(f"/games/{zeca.game_id}/").url.startswith("/accounts/login/")


def test_the_invite_link_uses_the_sites_public_address(ana, settings):
    settings.SITE_URL = "https://uno.example.org"
    view = ana.open_table()
    assert f"https://uno.example.org/join/{view['invite']}/" in ana.browser.get(f"/games/{view['id']}/").text


def test_a_rematch_seats_the_same_people_and_bots_and_starts_when_all_are_back(table, ana, bia, zeca):
    first = table("red-1", "red-2 red-3", "red-4 red-6", people=2, turn_seconds=45, rules={"swap": False})
    assert "A rematch comes after" in ana.press("rematch").text
    ana.play("red-1")
    assert "You have no seat" in zeca.press("rematch").text
    bia.press("rematch")
    second = ana.view()["rematch"]
    assert zeca.refusal(f"/games/{second}/join") == (403, "rematch_only")
    assert zeca.browser.get("/").context["open_tables"] == []
    assert ana.press("rematch").redirect_chain == [(f"/games/{second}/", 302)]
    view = ana.get(f"/games/{second}")
    assert sorted(seat["name"] for seat in view["players"]) == ["Ana", "Bia", "Capivara"]
    assert view["status"] == "playing"
    assert view["turn_seconds"] == 45
    assert view["rules"]["swap"] is False
    assert sorted(Game.objects.values_list("pk", flat=True)) == [first, second]


@pytest.mark.parametrize(("pace", "days"), [("live", 1), ("days", 14)])
def test_a_table_that_never_starts_expires(clock, ana, pace, days):
    ana.open_table(pace=pace)
    clock.run(days * DAY - 1)
    assert Game.objects.get().status == "waiting"
    clock.run(1)
    assert Game.objects.get().status == "abandoned"
