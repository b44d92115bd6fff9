"""A match's page: its timeline, its highlights and its podium."""

import pytest

from games.engine import rules
from games.models import Player
from tests.support import rigging
from tests.support.results import standing

pytestmark = pytest.mark.django_db


def match(player, query=""):
    return player.browser.get(f"/games/{player.game_id}/match/?{query}").context


def test_a_slap_is_one_step_and_one_seats_view_names_its_draws(table, ana, bia, caio, clock):
    table("red-9 red-2 red-1", "red-3 red-4", "red-6 red-8", draw="green-8 blue-1")
    ana.play("red-9")
    clock.skip(0.5)
    for player, ms in [(ana, 300), (bia, 450), (caio, 400)]:
        player.move("slap", ms=ms)
    ana.move("resign")
    caio.move("resign")
    page = match(ana)
    deal, nine, slap, *_ = steps = page["steps"]
    assert [step.moves for step in steps] == [[0], [1], [2, 3, 4], [5], [6]]
    assert (nine.cards, slap.icon, slap.cost) == (["red-9"], "slap", 1)
    assert slap.face == page["finishers"][0].face
    assert slap.frame.words == "Bia was the last to slap."
    assert [step.frame.as_json()["under"] for step in (deal, nine)] == [None, "red-5"]
    assert "green 8" in match(ana, "seat=1")["steps"][2].frame.words
    assert "green 8" not in match(ana, "seat=0")["steps"][2].frame.words
    assert [(each.label, each.step.moves) for each in page["highlights"]] == [("By a whisker:", [2, 3, 4])]


@pytest.mark.parametrize("end", ["resign", "moderator"])
def test_a_slap_that_the_games_end_cuts_short_loses_no_move(table, ana, bia, mod, clock, end):
    game_id = table("red-9 red-2 red-1", "red-3 red-4")
    ana.play("red-9")
    clock.skip(0.5)
    ana.move("slap", ms=300)
    bia.move("resign") if end == "resign" else mod.do("end", f"games/game/{game_id}")
    last = match(ana)["steps"][-1]
    assert last.moves == ([2, 3] if end == "resign" else [2])
    assert last.frame.words == (
        "Bia resigned. Ana won, as the last player left." if end == "resign" else "Ana slapped in 0.300 s."
    )


def test_someone_who_resigned_does_not_hold_no_cards(ana, bia, mod):
    ana.open_table(bia)
    ana.post("start")
    bia.move("resign")
    winner, resigned = match(ana)["finishers"]
    assert [(each.place, each.name, each.figure) for each in (winner, resigned)] == [
        (1, "Ana", "7 cards"),
        (2, "Bia", "Resigned"),
    ]
    assert [len(each.hand_sizes.points.split()) for each in (winner, resigned)] == [2, 1]
    assert "0 cards" not in mod.browser.get(f"/admin/games/game/{ana.game_id}/change/").text


def test_the_largest_debt_can_be_the_first_cards(ana, bia):
    options = rules.Options(first_card_acts=True)
    seeds = (f"{number:064x}" for number in range(1000))
    seed = next(seed for seed in seeds if rules.deal(2, options, seed, 0).owed)
    ana.open_table(bia, rules={"first_card_acts": True})
    ana.post("start")
    rigging.deal_again(ana.game_id, seed)
    ana.move("resign")
    [(step, label)] = match(ana)["highlights"]
    assert label == "The largest debt:"
    assert "Bia got a debt of 2 cards." in step.frame.words


def test_a_head_start_is_shown_and_flatters_no_figure(table, ana, bia, mod, clock):
    game_id = table("red-9 red-2", "red-3 red-4", rated=False)
    Player.objects.filter(name="Bia").update(head_start_ms=300)
    ana.play("red-9")
    clock.skip(0.6)
    ana.move("slap", ms=400)
    bia.move("slap", ms=500)
    ana.move("resign")
    clock.run(0)
    assert [standing(name).best_slap for name in ("Ana", "Bia")] == [400, None]
    assert "Bia had a head start of 0.3 s" in ana.browser.get(f"/games/{game_id}/match/").text
    assert "head start of 0.3 s" in mod.browser.get(f"/admin/games/game/{game_id}/change/").text


def test_a_step_that_is_tapped_before_the_script_has_loaded_keeps_the_seat_and_the_way_back(table, ana):
    game_id = table("red-1", "red-2")
    ana.play("red-1")
    page = ana.browser.get(f"/games/{game_id}/match/?seat=1&from=x").text
    assert 'href="?seat=1&amp;from=x&amp;move=1"' in page
