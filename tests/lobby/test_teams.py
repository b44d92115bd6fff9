"""From the form to the deal of a table in teams, and its rematch."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from games.models import Game, Player
from tests.support import rigging

pytestmark = pytest.mark.django_db

PAIRS = {"rules": {"teams": 2}}
FORM = {"kind": "pairs", "pace": "live", "seats": 4, "start_when_full": "on"}


def names(view):
    return [seat["name"] for seat in view["players"]]


def partner_of(player):
    view = player.view()
    return names(view)[(view["seat"] + view["rules"]["teams"]) % len(view["players"])]


def room(player):
    return player.browser.get(f"/games/{player.game_id}/")


def chairs(player):
    teams = room(player).context["teams"]
    return [[str(chair.player or chair.guest or "") for chair in team] for team in teams]


@pytest.mark.parametrize(("seats", "teams"), [(4, 2), (6, 3), (10, 5)])
@pytest.mark.parametrize("pace", ["live", "days"])
def test_in_pairs_is_one_tap_at_either_pace_and_waits_for_its_host(ana, seats, teams, pace):
    ana.browser.post("/games/new/", FORM | {"seats": seats, "pace": pace, "open_partners": "on"})
    game = Game.objects.get()
    assert (game.options.teams, game.options.open_partners, game.pace, game.start_when_full) == (
        teams,
        True,
        pace,
        False,
    )
    form = ana.browser.get("/games/new/").context["form"]
    assert (form.chosen_kind(), form.is_unfolded()) == ("pairs", False)


def test_the_form_says_how_many_seats_the_teams_take(ana):
    assert "Those teams take 4, 6, 8 or 10 seats." in ana.browser.post("/games/new/", FORM | {"seats": 5}).text
    ana.browser.post("/games/new/", FORM | {"kind": "live", "seats": 5, "open_partners": "on"})
    assert (Game.objects.get().options.teams, Game.objects.get().options.open_partners) == (0, False)


def test_teams_can_be_changed_by_halves_until_the_deal(ana):
    ana.open_table()
    assert ana.refusal("settings", rules={"open_partners": True}) == (422, "malformed")
    ana.post("settings", **PAIRS)
    assert ana.post("settings", rules={"open_partners": True})["rules"]["teams"] == 2
    assert ana.post("settings", rules={"teams": 0})["rules"]["open_partners"] is False


def test_the_host_moves_someone_and_a_second_call_changes_nothing(ana, bia, caio, duda):
    ana.open_table(bia, caio, duda, **PAIRS)
    Player.objects.filter(name="Bia").update(seen_chat=7)
    moved = ana.post("seat", name="bia", seat=2)
    assert (names(moved), moved["host"]) == (["Ana", "Caio", "Bia", "Duda"], 0)
    assert ana.post("seat", name="Bia", seat=2)["version"] == moved["version"]
    assert ana.post("seat", name="Ana", seat=3)["host"] == 3
    assert Player.objects.get(name="Bia").seen_chat == 7
    assert bia.refusal("seat", name="Bia", seat=0) == (403, "not_host")
    assert ana.refusal("seat", name="Zeca", seat=0) == ana.refusal("seat", name="Bia", seat=4) == (409, "no_such_seat")
    assert ana.refusal("seat", name="Bia", seat=-1) == (422, "malformed")
    assert names(ana.post("start")) == ["Duda", "Caio", "Bia", "Ana"]
    assert ana.refusal("seat", name="Bia", seat=0) == ana.refusal("draw-seats") == (409, "already_started")


def test_two_change_places_at_a_table_of_ten_and_a_bot_is_anyones_partner(ana):
    ana.open_table(seats=10, rules={"teams": 5})
    ana.post("fill-teams")
    ana.press("seat", name="Tucano", seat=5)
    assert partner_of(ana) == "Tucano"


def test_a_draw_gives_every_partner_a_chance_and_is_made_once(ana, bia, caio, duda, settings):
    settings.RATE_LIMITS = False
    ana.open_table(bia, caio, duda, **PAIRS)
    partners = set()
    for number in range(60):
        assert names(ana.post("draw-seats", id=str(number))) == names(ana.post("draw-seats", id=str(number)))
        partners.add(partner_of(ana))
        if len(partners) == 3:
            break
    assert partners == {"Bia", "Caio", "Duda"}


def test_whoever_comes_next_takes_the_place_of_someone_who_left(ana, bia, caio, duda, zeca):
    ana.open_table(bia, caio, duda, **PAIRS)
    bia.post("leave")
    assert chairs(ana) == [["Ana", "Caio"], ["", "Duda"]]
    ana.post("seat", name="Duda", seat=1)
    assert chairs(ana) == [["Ana", "Duda"], ["", "Caio"]]
    zeca.game_id = ana.game_id
    assert names(zeca.post("join")) == ["Ana", "Zeca", "Duda", "Caio"]


def test_a_table_that_does_not_divide_says_so_and_offers_bots(ana, bia, caio):
    ana.open_table(bia, caio, **PAIRS)
    answer = ana.request("POST", "start")
    assert (answer.status_code, answer.json()["error"]) == (409, "uneven_teams")
    assert answer.json()["message"] == "It takes 4 players to make 2 equal teams, and the table has 3."
    assert "It takes 1 more player to make the teams equal." in room(bia).text
    assert ("Add 1 bot" in room(ana).text, "Add 1 bot" in room(bia).text) == (True, False)
    ana.press("fill-teams")
    assert names(ana.post("fill-teams")) == ["Ana", "Bia", "Caio", "Capivara"]
    assert ana.post("start")["status"] == "playing"


def test_a_full_table_that_does_not_divide_is_not_dealt_until_bots_make_it(ana, bia, caio):
    ana.open_table(bia, caio, seats=3, start_when_full=True, **PAIRS)
    assert ana.view()["status"] == "waiting"
    view = ana.post("start-with-bots")
    assert (view["status"], view["seats"], len(view["players"])) == ("playing", 4, 4)


def test_too_many_for_bots_to_help(ana):
    ana.open_table(seats=10, rules={"teams": 4})
    for _ in range(9):
        ana.post("bots")
    assert ana.refusal("fill-teams") == ana.refusal("start-with-bots") == (409, "uneven_teams")
    assert "until 2 seats are freed" in room(ana).text


def test_at_a_set_time_unequal_teams_wait_for_the_host(ana, bia, caio, clock):
    ana.open_table(bia, caio, starts_at=(clock.now() + timedelta(hours=1)).isoformat(), **PAIRS)
    clock.run(3601)
    view = ana.view()
    assert (view["status"], view["notes"][-1]["kind"]) == ("waiting", "too_few")


def test_play_now_leads_to_no_table_in_teams_but_to_one_from_before_them(ana, bia, caio):
    older, _ = ana.open_table(), bia.open_table(**PAIRS)
    bia.post("bots")
    Game.objects.filter(pk=older["id"]).update(rules={"slap": True})
    assert caio.post("/play-now")["id"] == older["id"]


def rematch(asker, *others, **body):
    game_id = asker.post("rematch", **body)["id"]
    for player in others:
        player.post("rematch")
    for player in (asker, *others):
        player.game_id = game_id


def test_a_rematch_keeps_the_partners_or_goes_round_them(pairs, ana, bia, caio, duda):
    pairs(*["red-1"] * 4)
    partners = []
    for body in ({}, {"new_partners": True}, {"new_partners": True}):
        rigging.lay_out(ana.game_id, dict.fromkeys(("Ana", "Bia", "Caio", "Duda"), "red-1"), first="Ana")
        ana.play("red-1")
        rematch(duda, caio, ana, bia, **body)
        assert ana.view()["status"] == "playing"
        partners.append(partner_of(ana))
    assert (partners[0], set(partners[1:])) == ("Caio", {"Bia", "Duda"})
    assert ana.get("tally")[:2] == [{"name": "Ana", "wins": 3}, {"name": "Caio", "wins": 2}]


def test_a_rematchs_room_shows_who_is_awaited_in_their_team(pairs, ana, caio, duda):
    pairs(*["red-1"] * 4)
    ana.play("red-1")
    rematch(duda, caio)
    assert chairs(duda) == [["Ana", "Caio"], ["Bia", "Duda"]]
    assert names(duda.post("fill-teams"))[2:] == ["Caio", "Duda"]


def test_those_who_are_invited_show_in_the_free_seats(ana, bia, caio):
    ana.open_table(**PAIRS)
    for guest in (bia, caio):
        ana.post("invite", name=guest.name)
    assert chairs(ana) == [["Ana", "Caio"], ["Bia", ""]]


def test_a_rematch_of_six_shows_its_teams_though_four_could_start(person):
    people = [person(name) for name in ("Ana", "Bia", "Caio", "Duda", "Edu", "Fia")]
    game_id = rigging.rig([each.name for each in people], ["red-1"] * 6, **PAIRS)
    for each in people:
        each.game_id = game_id
    people[0].play("red-1")
    rematch(people[0], people[1], people[3], people[5])
    assert chairs(people[0]) == [["Ana", "Caio", "Edu"], ["Bia", "Duda", "Fia"]]


def test_bots_take_no_awaited_seat_of_a_rematch_without_a_warning(pairs, ana, bia):
    pairs(*["red-1"] * 4)
    ana.play("red-1")
    rematch(ana)
    bia.post(f"/games/{ana.game_id}/decline")
    page = BeautifulSoup(room(ana).text, "html.parser")
    assert page.select_one("#next-step #fill-teams") is None
    assert "Still awaited: Caio, Duda." in page.select_one("#not-waiting:has(#fill-teams)").text


def test_a_bot_keeps_its_level_among_new_partners(ana):
    ana.open_table(**PAIRS)
    for level in ("easy", "normal", "hard"):
        ana.post("bots", level=level)
    levels = {seat["name"]: seat["level"] for seat in ana.post("start")["players"]}
    for _ in range(3):
        ana.move("resign")
        rematch(ana, new_partners=True)
        assert {seat["name"]: seat["level"] for seat in ana.view()["players"]} == levels
