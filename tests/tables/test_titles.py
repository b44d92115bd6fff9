"""A group's game is called after its group and its round."""

import pytest

from games.accounts.models import User
from games.models import Game
from tests.support import rigging
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db


def called(player):
    """On pages and in notifications."""
    return Game.objects.get(pk=player.game_id).name_for(User.named(player.name))


def test_in_the_readers_language_and_with_no_name_in_the_api(family, ana):
    family.play_a_round()
    family.deal()
    assert (called(ana), ana.view()["name"]) == ("Os Silva · Round 2", None)
    assert ana.view()["round"] == 2
    assert "Os Silva · Rodada 2" in ana.browser.get(f"/games/{ana.game_id}/", headers={"Accept-Language": "pt-BR"}).text


def test_any_other_game_has_its_typed_name_or_its_number(ana, bia):
    ana.open_table()
    assert called(ana) == f"Table {ana.game_id}"
    Circle(ana, bia, table={"name": "Domingo"}).deal()
    assert called(ana) == "Domingo"


def test_it_is_hidden_from_whoever_blocks_its_author_and_follows_a_new_one(family, ana, bia, caio, mod):
    family.deal()
    bia.request("PUT", "/me/blocked/Ana")
    assert (called(bia), called(caio)) == (f"Group {family.id} · Round 1", "Os Silva · Round 1")
    family.post("settings", name="Os Souza")
    assert (called(bia), called(caio)) == (f"Group {family.id} · Round 1", "Os Souza · Round 1")
    fields = {"action": "rename", "name": "Uma família", "reason": "Rude"}
    mod.browser.post(f"/admin/groups/group/{family.id}/moderate/", fields)
    assert called(bia) == called(caio) == "Uma família · Round 1"


def test_a_series_stays_in_its_round_and_a_rematch_does_not(clock, ana, bia):
    Circle(ana, bia, table={"series": {"wins": 2}}).deal()
    rigging.lay_out(ana.game_id, {"Ana": "red-1", "Bia": "green-1"}, "Ana")
    ana.play("red-1")
    clock.run(6)
    ana.game_id = bia.game_id = ana.view()["series"]["next"]
    assert called(ana) == "Os Silva · Round 1"
    bia.move("resign")
    ana.game_id = ana.post("rematch")["id"]
    assert called(ana) == "Os Silva · Rematch"


def test_nobody_outside_the_group_reads_its_name(family, ana, bia, zeca, client):
    family.play_a_round()
    assert "Os Silva" not in client.get(f"/join/{ana.view()['invite']}/", follow=True).text
    family.post("remove", name="Bia")
    assert called(bia) == f"Table {bia.game_id}"
    ana.game_id = zeca.game_id = ana.post("rematch")["id"]
    zeca.post("join", invite=ana.view()["invite"])
    assert (called(ana), called(zeca)) == ("Os Silva · Rematch", f"Table {ana.game_id}")


def test_the_upgrade_names_the_stored_games(family, ana):
    family.deal()
    Game.objects.update(round_number=None)
    rigging.run_its_python("games", "0025_fill_rounds_and_first_moves")
    assert called(ana) == "Os Silva · Round 1"
