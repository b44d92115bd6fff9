"""What a game is stored with: its options, its rules version, and the position that it began from."""

import json

import pytest
from pydantic import ValidationError

from games.engine.formats.records import Record
from games.engine.rules import RULES_VERSION
from games.models import Game

pytestmark = pytest.mark.django_db

HANDS = ("red-1", "red-4 red-6")


def test_a_record_has_its_rules_version_and_the_position_that_its_game_began_from(table, ana):
    table(*HANDS, draw="blue-1")
    assert "blue-1" not in json.dumps(ana.view())
    ana.play("red-1")
    record = ana.get("record")
    assert (record["rules_version"], record["position"]["hands"]) == (RULES_VERSION, [["red-1"], ["red-4", "red-6"]])
    assert Record.model_validate(record).replay().position.winner == 0
    assert ana.browser.get(f"/games/{ana.game_id}/match/").status_code == 200


def test_a_dealt_games_record_has_no_position(ana, bia):
    ana.open_table(bia)
    ana.post("start")
    ana.move("resign")
    assert "position" not in ana.get("record")


def test_an_unreadable_snapshot_is_rebuilt_from_the_stored_position(table, ana):
    table(*HANDS)
    Game.objects.update(snapshot="garbage")
    assert ana.play("red-1")["winner"] == 0


def test_a_record_with_no_rules_version_is_of_the_first_and_a_later_one_is_refused():
    record = {"format": "uno-record/1", "players": ["A", "B"], "moves": []}
    assert Record.model_validate(record).opening().rules_version == 1
    with pytest.raises(ValidationError, match="needs a later release"):
        Record.model_validate({**record, "rules_version": RULES_VERSION + 1})


@pytest.mark.breaks_a_game
def test_a_game_under_later_rules_is_set_aside_and_not_played_under_these(table, ana):
    table(*HANDS)
    ana.refused("draw")
    Game.objects.update(rules_version=RULES_VERSION + 1)
    assert ana.refused("play", card="red-1") == "set_aside"
    assert Game.objects.get().moves.count() == 0
