"""Ana and Caio play against Bia and Duda."""

from random import Random

import pytest
from django.core.management import call_command

from games.accounts.models import User
from games.engine.formats.records import Record
from games.engine.rules.options import SWITCHES
from games.models import LoggedMove
from tests.support import rigging

pytestmark = pytest.mark.django_db

HANDS = ("red-1", "green-2 wild", "blue-9 blue-skip blue-2", "yellow-7 yellow-1 yellow-2")
CHOICE = "red-3 red-4 red-6 red-8"  # whoever holds it stops a game over days there
OPEN = {"open_partners": True}


def places(view):
    return [seat["place"] for seat in view["players"]]


def test_the_last_card_wins_for_both(pairs, ana, caio, zeca):
    pairs(*HANDS)
    view = ana.view()
    assert ([seat["team"] for seat in view["players"]], view["winners"], view["partner_hands"]) == (
        [0, 1, 0, 1],
        [],
        [],
    )
    view = ana.play("red-1")
    assert (view["winner"], view["winners"], view["points"], places(view)) == (0, [0, 2], 62, [1, 3, 1, 3])
    assert "Ana and you won together!" in caio.browser.get(f"/games/{ana.game_id}/").text
    assert "Ana and Caio won together!" in zeca.browser.get(f"/games/{ana.game_id}/").text
    assert Record.model_validate(ana.get("record")).replay().summary()["winners"] == [0, 2]


def test_with_no_teams_the_winner_is_alone(table, ana):
    table("red-1", "green-2")
    view = ana.play("red-1")
    assert ([seat["team"] for seat in view["players"]], view["winners"], view["partner_hands"]) == ([None] * 2, [0], [])


def test_only_a_rival_can_catch(pairs, clock, bia, caio):
    pairs(*HANDS, turn_seconds=600)
    clock.run(5)
    assert {"do": "catch", "target": 0} in bia.view()["legal"]
    assert caio.view()["legal"] == caio.view()["soon"] == []
    assert caio.refused("catch", target=0) == "catch_partner"


def test_other_teams_rank_by_their_shortest_hand(pairs, ana):
    pairs(
        "red-1",
        "green-1 green-2",
        "blue-1 blue-2 blue-3",
        "red-2 red-3",
        "blue-4 blue-6",
        "yellow-1",
        rules={"teams": 3},
    )
    assert places(ana.play("red-1")) == [1, 5, 3, 1, 5, 3]


def test_whoever_resigned_or_was_away_ranks_last_whatever_their_team_did(pairs, ana, caio):
    game_id = pairs(*HANDS)
    caio.move("resign")
    rigging.send_away(game_id, 1)
    view = ana.play("red-1")
    assert (view["winners"], places(view)) == ([0], [1, 3, 4, 2])


def test_a_stand_in_wins_for_its_partner(pairs, clock, ana, caio):
    rigging.send_away(pairs(*HANDS), 0)
    clock.run(3)
    assert (caio.view()["winners"], places(caio.view())) == ([0, 2], [4, 2, 1, 2])
    assert [each.get("/history")["items"][0]["outcome"] for each in (ana, caio)] == ["lost", "won"]


def test_an_open_hand_reaches_only_a_partner_who_still_plays(pairs, mod, ana, bia, caio, duda, zeca):
    game_id = pairs(*HANDS, rules=OPEN)
    assert ana.view()["partner_hands"] == [{"seat": 2, "hand": ["blue-2", "blue-9", "blue-skip"]}]
    assert duda.view()["partner_hands"] == [{"seat": 1, "hand": ["green-2", "wild"]}]
    assert zeca.view()["partner_hands"] == []
    assert ana.move("resign")["partner_hands"] == []
    assert "blue-skip" not in str([ana.get("events"), ana.get("playback")])
    assert "blue-skip" not in mod.browser.get(f"/admin/games/game/{game_id}/change/").text
    mod.do("replace", f"games/game/{game_id}", player=User.named("Bia").pk)
    assert bia.view()["partner_hands"] == []


@pytest.mark.parametrize(
    ("rules", "cause"),
    [({"teams": 1}, "teams"), ({"teams": 6}, "teams"), ({"teams": True}, "teams"), (OPEN, "open_partners")],
)
def test_bad_teams_are_named(ana, rules, cause):
    answer = ana.request("POST", "/games", {"rules": rules})
    assert (answer.status_code, cause in answer.json()["message"]) == (422, True)
    with pytest.raises(ValueError, match=cause):
        Record.model_validate({"format": "uno-record/1", "players": list("ABCD"), "rules": rules, "moves": []})


@pytest.mark.parametrize(("players", "teams"), [(2, 2), (3, 2), (5, 2), (4, 4), (8, 3)])
def test_a_record_whose_players_do_not_divide_is_malformed(players, teams):
    record = {"format": "uno-record/1", "players": ["A"] * players, "rules": {"teams": teams}, "moves": []}
    with pytest.raises(ValueError, match=f"{players} players do not make {teams} equal teams"):
        Record.model_validate(record)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_any_mix_of_options_with_teams_is_played_to_an_end_that_passes_the_audit(ana, capsys, seed):
    dice = Random(seed)
    teams = 2 + seed % 4
    rules = {name: dice.random() < 0.5 for name in (*SWITCHES, "open_partners")} | {"teams": teams}
    seats = dice.choice(range(2 * teams, 11, teams))
    ana.open_table(seats=seats, rules=rules)
    for _ in range(seats - 1):
        ana.post("bots", level=dice.choice(["easy", "normal", "hard"]))
    ana.post("start")
    rigging.deal_again(ana.game_id, dice.randbytes(32).hex())
    view = ana.move("resign")
    assert view["winners"] == [seat for seat in range(1, seats) if seat % teams == view["winner"] % teams]
    assert Record.model_validate(ana.get("record")).replay().summary()["winners"] == view["winners"]
    call_command("audit")
    assert "Games replayed: 1." in capsys.readouterr().out


def play_for(player, **keys):
    return player.post("plan", **{"moves": [], "fill": True, "refill": True, "hand_back": True} | keys)


def first_move(seat):
    return LoggedMove.objects.filter(seat=seat).values_list("body", flat=True).first() or {}


def test_play_for_me_names_a_colour_that_the_partner_holds(pairs, clock, ana):
    pairs("wild blue-2 blue-3", CHOICE, "green-3", CHOICE, pace="days", rules=OPEN)
    assert play_for(ana)["handed_back"] is None
    clock.run(2)
    assert first_move(0)["color"] == "green"


def test_play_for_me_spares_a_partner_who_is_about_to_win(pairs, clock, ana, bia):
    pairs("red-draw2 red-1 blue-3", CHOICE, "green-3", CHOICE, pace="days")
    bia.move("resign")
    play_for(ana, moves=[{"card": "red-draw2"}], call_me=True)
    clock.run(1.5)
    assert first_move(0)["card"] == "red-1"


def test_a_plan_with_only_a_harmful_card_leaves_the_choice_to_its_player(pairs, clock, ana, bia):
    pairs("red-draw2 red-1 blue-3", CHOICE, "green-3", CHOICE, pace="days")
    bia.move("resign")
    ana.post("plan", moves=[{"card": "red-draw2"}])
    clock.run(60)
    assert (first_move(0), ana.view()["awaited"]) == ({}, [0])


def test_play_for_me_draws_a_debt_that_it_could_only_pass_to_them(pairs, clock, ana, bia, duda):
    pairs("blue-draw2 green-1 green-2", CHOICE, "green-3", "red-draw2 red-1 red-2", pace="days", turn=3)
    bia.move("resign")
    play_for(ana)
    duda.play("red-draw2")
    clock.run(1.5)
    assert first_move(0)["do"] == "draw"


@pytest.mark.parametrize(("partners_hand", "cuts"), [("red-3 red-4", False), (CHOICE, True)])
def test_a_standing_cut_does_not_take_their_turn(pairs, clock, ana, bia, partners_hand, cuts):
    pairs("red-1 blue-2 blue-3", "red-1 red-2 blue-4", partners_hand, CHOICE, pace="days", turn=1, cut_seconds=3)
    ana.post("orders", cut=True)
    bia.play("red-1")
    clock.run(5)
    assert (first_move(0).get("do") == "cut") == cuts


def test_notifications_speak_of_the_team(pairs, clock, post_office, ana):
    game_id = pairs(*HANDS, pace="days")
    ana.play("red-1")
    clock.run(600)
    [message] = [each for each in post_office.messages if each["To"] == "caio@example.org"]
    assert message["Subject"] == f"[UNO] The game is over: Table {game_id}, with Ana, against Bia and Duda"
    assert "Ana and you won together!" in message.get_content()


def test_the_admin_shows_the_teams(pairs, mod, ana):
    game_id = pairs(*HANDS, rules=OPEN)
    ana.play("red-1")
    assert "Ana and Caio \N{MULTIPLICATION SIGN} Bia and Duda" in mod.browser.get("/admin/games/game/").text
    page = mod.browser.get(f"/admin/games/game/{game_id}/change/").text
    assert (page.count("Team B"), page.count("winner"), "In pairs (Open hands)" in page) == (2, 2, True)


def test_the_admin_opens_a_series_whose_teams_are_still_empty(mod, ana):
    game_id = ana.open_table(rules={"teams": 2}, series={"wins": 2})["id"]
    assert "Series to 2 wins" in mod.browser.get(f"/admin/games/game/{game_id}/change/").text
