"""A group's game is called after its group and its round."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from games.groups.models import Group
from games.models import Game
from tests.support import rigging
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db


def called(player):
    """In the view, and on pages and in notifications."""
    title = player.view()["title"]
    assert Game.objects.get(pk=player.game_id).name_for(User.named(player.name)) == title
    return title


def test_in_the_readers_language_and_with_no_name_in_the_api(family, ana):
    family.play_a_round()
    family.deal()
    assert (called(ana), ana.view()["name"]) == ("Os Silva · Round 2", None)
    assert ana.request("GET", "", **{"Accept-Language": "pt-BR"}).json()["title"] == "Os Silva · Rodada 2"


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


def test_a_series_stays_in_its_round_and_a_rematch_names_the_group_once_dealt(clock, ana, bia):
    Circle(ana, bia, table={"series": {"wins": 2}}).deal()
    rigging.lay_out(ana.game_id, {"Ana": "red-1", "Bia": "green-1"}, "Ana")
    ana.play("red-1")
    clock.run(6)
    ana.game_id = bia.game_id = ana.view()["series"]["next"]
    assert called(ana) == "Os Silva · Round 1"
    bia.move("resign")
    ana.game_id = ana.post("rematch")["id"]
    assert called(ana) == f"Table {ana.game_id}"
    bia.post("rematch")
    assert called(ana) == "Os Silva · Rematch"


def test_it_costs_a_move_no_query(family, ana, bia, caio, table):
    def cost_of_a_move():
        ana.refused("pass")  # for which the process reads the game
        with CaptureQueriesContext(connection) as queries:
            ana.play("red-1")
        return len(queries)

    hands = {"Ana": "red-1 red-2 red-3", "Bia": "green-1", "Caio": "green-2"}
    table(*hands.values())
    usual = cost_of_a_move()
    family.post("members", name="Bia", organiser=True)
    family.post("settings", by=bia, name="Os Souza")
    family.deal()
    rigging.lay_out(ana.game_id, hands, "Ana")
    assert cost_of_a_move() == usual


def test_the_upgrade_names_the_stored_games(family, ana):
    family.deal()
    Game.objects.update(group_title="", group_titled_by=None, round_number=None)
    rigging.run_its_python("games", "0025_fill_titles_and_first_moves")
    assert called(ana) == "Os Silva · Round 1"
    assert Game.objects.get().group_titled_by == Group.objects.get().named_by
