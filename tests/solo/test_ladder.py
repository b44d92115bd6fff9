import pytest

from games.accounts.models import User
from games.engine.formats.snapshots import Snapshot
from games.engine.rivals import RIVALS
from games.models import Game
from tests.support import rigging
from tests.support.results import win

pytestmark = pytest.mark.django_db


def challenge(player, key):
    view = player.post(f"/rivals/{key}/games")
    player.game_id = view["id"]
    return view


def beat(player, key):
    challenge(player, key)
    win(player, **{RIVALS[key].name: "blue-1 blue-2"})


def open_rivals(player):
    return [rival["id"] for rival in player.get("/rivals") if rival["open"]]


def test_they_are_beaten_in_order(ana, bia):
    assert ana.refusal("/rivals/sagui/games") == (409, "rival_locked")
    for place, key in enumerate(RIVALS, 1):
        assert open_rivals(ana) == list(RIVALS)[:place]
        assert f"Your next rival: {RIVALS[key].name}" in ana.browser.get("/").text
        beat(ana, key)
    assert "You have beaten them all!" in ana.browser.get("/rivals/").text
    assert "Rivals beaten: 10 of 10" in bia.browser.get(f"/players/{User.named('Ana').pk}/").text
    assert open_rivals(bia) == ["capivara"]


def test_a_game_is_private_dealt_at_once_and_taken_up_by_a_second_tap(ana):
    view = challenge(ana, "capivara")
    assert ([player["name"] for player in view["players"]], view["status"], view["public"]) == (
        ["Ana", "Capivara"],
        "playing",
        False,
    )
    assert ana.browser.post("/rivals/capivara/").url == f"/games/{view['id']}/"
    assert ana.request("POST", "/rivals/lobo/games").status_code == 404


def test_a_loss_a_stand_ins_win_and_an_annulled_one_open_nothing(ana, mod):
    challenge(ana, "capivara")
    ana.move("resign")
    beat(ana, "capivara")
    mod.do("annul", f"games/game/{ana.game_id}")
    beat(ana, "capivara")
    Game.objects.get(pk=ana.game_id).players.filter(bot="").update(away=True)
    assert [(rival["games"], rival["wins"]) for rival in ana.get("/rivals") if rival["open"]] == [(2, 0)]


def test_a_rival_plays_by_its_habit_at_a_real_table(ana, clock):
    for key in ("capivara", "sagui"):
        beat(ana, key)
    challenge(ana, "tucano")
    rigging.lay_out(
        ana.game_id, {"Ana": "blue-1 blue-2", "Tucano": "red-1 red-1 red-2 red-3 red-4 wild"}, first="Tucano"
    )
    clock.run(2)
    assert ana.view()["top"] == "wild"


def test_the_top_rival_remembers_across_moves(ana, clock):
    challenge(ana, "capivara")
    Game.objects.update(rival="onca")
    rigging.lay_out(ana.game_id, {"Ana": "blue-1 blue-2", "Capivara": "red-1 red-2 wild green-3"}, first="Ana")
    ana.move("draw")
    clock.run(2)
    snapshot = Snapshot.from_json(Game.objects.get().snapshot)
    assert (snapshot.position.color, snapshot.memories[1].about(0).lacked["red"]) == ("red", 0)
