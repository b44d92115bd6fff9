"""A table's name and set time, and changing its settings."""

from datetime import timedelta

import pytest
from django.utils import translation
from icalendar import Calendar
from websockets.exceptions import ConnectionClosed

from games.accounts.time_zones import zone_in_words
from tests.support import rigging
from tests.support.players import take_try

pytestmark = pytest.mark.django_db

MINUTE, HOUR, DAY = 60, 3600, 86_400
REMINDER, DEALT = "Your game starts soon", "Your game has begun"
FORM = {"pace": "live", "live_turn": 30, "days_turn": DAY, "seats": 4}


def after(clock, seconds):
    return (clock.now() + timedelta(seconds=seconds)).isoformat()


def test_a_name_is_shown_as_text_and_a_moderator_can_remove_it(ana, zeca, mod):
    assert ana.open_table(name="  ")["name"] is None
    assert ana.open_table(name="<i>Copa</i>\r\n\u202eda Vó")["name"] == "<i>Copa</i> da Vó"
    assert "<h1>&lt;i&gt;Copa&lt;/i&gt; da Vó</h1>" in ana.browser.get(f"/games/{ana.game_id}/").text
    assert zeca.get("/lobby")["open"][0]["name"] == "<i>Copa</i> da Vó"
    assert ana.refusal("/games", name="x" * 61) == (422, "malformed")
    mod.do("unname", f"games/game/{ana.game_id}")
    assert ana.view()["name"] is None


@pytest.mark.parametrize(
    "time", ["2030-03-04T11:59:00Z", "2032-01-01T00:00:00Z", "2030-05-01T20:00", "soon", 5, "0001-01-01T00:00+14:00"]
)
def test_a_bad_time_is_named(ana, time):
    answer = ana.request("POST", "/games", {"starts_at": time})
    assert answer.status_code == 422
    assert "starts_at" in answer.json()["message"]


def test_it_waits_for_its_time_reminds_and_deals(post_office, ana, bia, caio, clock):
    view = ana.open_table(bia, caio, seats=3, turn_seconds=HOUR, starts_at="2030-03-24T20:00:00-03:00")
    assert view["starts_at"] == "2030-03-24T23:00:00+00:00"
    rigging.set_user("Ana", time_zone="Europe/Lisbon")
    rigging.set_user("Bia", time_zone="America/Manaus")
    assert "Sunday, 24 March, 19:00 (Manaus time)" in bia.browser.get("/").text
    caio.post("leave")
    clock.run(clock.until(view["starts_at"]) - 1)
    assert ana.view()["status"] == "waiting"
    assert sorted(post_office.subjects()) == [("ana", REMINDER), ("bia", REMINDER)]
    clock.run(1)
    assert ana.view()["status"] == "playing"
    assert sorted(post_office.subjects()[2:]) == [("ana", DEALT), ("bia", DEALT)]  # in Ana's quiet hours too
    assert ana.view()["starts_at"] is None


@pytest.mark.parametrize(
    ("zone", "words"),
    [
        ("America/Sao_Paulo", "horário de Brasília"),
        ("Europe/Lisbon", "horário de Lisboa"),
        ("America/Argentina/Buenos_Aires", "horário de Buenos Aires"),
        ("UTC", "UTC"),
    ],
)
def test_a_time_zone_is_named_as_people_say_it(zone, words):
    with translation.override("pt-br"):
        assert zone_in_words(zone) == words


def test_with_one_player_it_turns_into_an_ordinary_table(ana, bia, clock):
    ana.open_table(starts_at=after(clock, 3 * DAY))
    clock.run(3 * DAY + 23 * HOUR)
    bia.game_id = ana.game_id
    assert bia.post("join")["status"] == "waiting"
    assert bia.view()["starts_at"] is None
    assert "The set time came without the players" in bia.browser.get(f"/games/{ana.game_id}/").text
    clock.run(HOUR)
    assert ana.view()["status"] == "abandoned"


def test_the_reminder_moves_with_the_time_and_goes_with_the_table(post_office, ana, bia, clock):
    ana.open_table(bia, starts_at=after(clock, HOUR))
    ana.post("settings", starts_at=after(clock, 3 * HOUR))
    clock.run(2 * HOUR)
    ana.post("cancel")
    clock.run(2 * HOUR)
    assert post_office.subjects() == [("bia", "The time of your game has changed"), ("bia", "A table was cancelled")]
    assert "Monday, 4 March, 15:00 (UTC)" in post_office.messages[0].get_content()


def test_starting_early_tells_those_who_were_promised_a_time(post_office, ana, bia, clock):
    ana.open_table(bia, starts_at=after(clock, DAY))
    ana.post("start")
    clock.run(1)
    assert ("bia", DEALT) in post_office.subjects()


def test_the_calendar_file(ana, clock):
    name = "Domingo; às oito, com a família \\ END:VEVENT ãããããããããããããã"
    ana.open_table(name=name, starts_at=after(clock, DAY))
    [event] = Calendar.from_ical(ana.browser.get(f"/games/{ana.game_id}/calendar.ics").content).walk("VEVENT")
    assert event["summary"] == f"UNO: {name}"
    assert event["dtstart"].dt == clock.now() + timedelta(days=1)
    assert event["url"].endswith(f"/games/{ana.game_id}/")


def test_the_form_takes_the_players_own_time_and_does_not_start_early(ana):
    rigging.set_user("Ana", time_zone="America/Sao_Paulo")
    assert "has already passed" in ana.browser.post("/games/new/", FORM | {"starts_at": "2030-03-04T08:59"}).text
    page = ana.browser.post(
        "/games/new/", FORM | {"starts_at": "2030-03-10T20:00", "start_when_full": "on"}, follow=True
    )
    view = page.context["boot"]["view"]
    assert (view["starts_at"], view["start_when_full"]) == ("2030-03-10T23:00:00+00:00", False)
    assert 'value="2030-03-10T20:00"' in ana.browser.get(f"/games/{view['id']}/settings/").text


def test_only_what_is_given_changes(ana, bia):
    before = ana.open_table(bia, name="Copa", pace="days", turn_seconds=HOUR, rules={"cut": False})
    view = ana.post("settings", seats=6, slap_mode="reflex", rules={"swap": False})
    assert view["name"] == "Copa"
    assert view["seats"] == 6
    assert view["turn_seconds"] == HOUR
    assert view["slap_mode"] == "reflex"
    assert view["rules"] == before["rules"] | {"swap": False}
    assert ana.post("settings", seats=6)["version"] == view["version"]
    assert ana.post("settings", slap_mode="ahead")["slap_mode"] == "ahead"
    view = ana.post("settings", pace="live", name=None)
    assert view["name"] is None
    assert view["turn_seconds"] == 30
    assert view["slap_mode"] == "window"
    assert "Ana changed the table’s settings." in bia.browser.get(f"/games/{ana.game_id}/").text


def test_what_cannot_be_changed(ana, bia, caio):
    ana.open_table(bia, caio, public=False, start_when_full=True)
    bia.post("chat", text="between us")
    assert bia.refusal("settings", seats=5) == (403, "not_host")
    assert ana.refusal("settings", seats=2) == (409, "too_few_seats")
    assert ana.refusal("settings", public=True) == (409, "private_chat")
    assert ana.refusal("settings", slap_mode="ahead") == (422, "malformed")
    assert ana.post("settings", seats=3)["status"] == "playing"
    assert ana.refusal("settings", seats=4) == (409, "already_started")


def test_an_old_table_that_turns_live_does_not_expire_and_forgets_the_tries(ana, bia, clock):
    ana.open_table(bia, pace="days", slap_mode="ahead")
    take_try(ana, clock, 200)
    clock.run(3 * DAY)
    ana.post("settings", slap_mode="window")
    assert ana.post("start")["slap_ahead_ms"] is None
    ana.open_table(pace="days")
    clock.run(3 * DAY)
    ana.post("settings", pace="live")
    clock.run(HOUR)
    assert ana.view()["status"] == "waiting"


def test_a_table_that_turns_private_loses_its_spectators(small_site):
    ana, zeca = small_site.players("Ana", "Zeca")
    zeca.game_id = ana.open_table()["id"]
    with zeca.socket() as socket:
        socket.view()
        ana.post("settings", public=False)
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.next()


def test_the_page_keeps_what_only_a_program_can_choose(ana):
    ana.open_table(turn_seconds=45, abandon_seconds=100)
    assert '<option value="45" selected>' in ana.browser.get(f"/games/{ana.game_id}/settings/").text
    ana.press("settings", **FORM | {"live_turn": 45, "seats": 5})
    assert [ana.view()[key] for key in ("seats", "turn_seconds", "abandon_seconds")] == [5, 45, 100]


def test_the_form_remembers_all_but_the_name_and_the_time(ana, bia):
    chosen = {"pace": "days", "days_turn": 2 * DAY, "seats": 7, "cut": "on", "two_decks": "on"}
    ana.browser.post("/games/new/", FORM | chosen | {"name": "Copa", "starts_at": "2030-03-10T20:00"})
    ana.browser.post("/games/against-bots/")
    form = ana.browser.get("/games/new/").context["form"]
    expected = chosen | {"cut": True, "two_decks": True, "slap": False, "name": None, "starts_at": None}
    assert {name: form[name].value() for name in expected} == expected
    assert bia.browser.get("/games/new/").context["form"]["seats"].value() == 4
