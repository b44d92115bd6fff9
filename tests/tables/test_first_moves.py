"""`has_moved`, after which the page begins to offer things, and what the log says before any move."""

import pytest

from games.models import Game, Player
from games.tables import event_feed
from tests.support import rigging

pytestmark = pytest.mark.django_db

HANDS = ("red-9 red-1 red-2", "green-1 green-2")


def moved(*players):
    return [player.view()["has_moved"] for player in players]


def test_a_play_or_a_draw_counts_and_a_slap_does_not(table, ana, bia, zeca):
    table(*HANDS, cut_seconds=0)
    assert moved(ana, bia, zeca) == [False, False, False]
    ana.play("red-9")
    ana.move("slap")
    bia.move("slap")
    assert moved(ana, bia, zeca) == [True, False, False]
    bia.move("draw")
    assert moved(bia) == [True]


def test_nothing_counts_that_the_site_did_for_them(table, clock, ana, bia):
    table(*HANDS, pace="days", turn_seconds=60, cut_seconds=0)
    clock.run(63)
    assert [entry["events"][0]["kind"] for entry in ana.view()["log"]][:2] == ["timed_out", "drew"]
    assert moved(ana, bia) == [False, False]


def test_it_lasts_through_a_series(table, clock, ana, bia):
    table("red-1", "green-1 green-2", series={"wins": 2})
    ana.play("red-1")
    clock.run(6)
    ana.game_id = bia.game_id = ana.view()["series"]["next"]
    assert moved(ana, bia) == [True, False]


def test_it_outlives_the_snapshot(table, ana, bia):
    table(*HANDS)
    ana.play("red-1")
    snapshot = Game.objects.get().snapshot
    Game.objects.update(snapshot="")
    assert moved(ana, bia) == [True, False]
    Game.objects.update(snapshot=snapshot)


def test_the_upgrade_finds_it_in_the_log_of_a_stored_series(table, clock, ana):
    table("red-1", "green-1 green-2", series={"wins": 2})
    ana.play("red-1")
    clock.run(6)
    Player.objects.update(moved_before=False)
    rigging.run_its_python("games", "0025_fill_rounds_and_first_moves")
    assert list(Player.objects.filter(moved_before=True).values_list("name", flat=True)) == ["Ana", "Ana"]


@pytest.mark.parametrize("acts", [True, False])
def test_a_first_card_that_acts_has_its_line(ana, bia, acts):
    ana.open_table(bia, seats=2, start_when_full=True, rules={"first_card_acts": acts})
    told = {}
    for number in range(40):
        rigging.deal_again(ana.game_id, f"{number:064}")
        view = bia.view()
        for line in event_feed.opening_text(Game.objects.get(), view):
            assert view["top"].split("-")[0] in line["lines"][0]
            told[view["top"].split("-")[1], view["turn"], view["owed"]] = line["lines"][1]
    effects = {
        ("draw2", 1, 2): "You got a debt of 2 cards.",
        ("skip", 0, 0): "You lost the turn.",
        ("reverse", 0, 0): "Play changed direction.",
    }
    assert told == (effects if acts else {})
