"""The options at a real table: its moves, its secret, playing over days, and its pages."""

from dataclasses import asdict

import pytest
from django.test import Client

from games.engine.rules import PRESETS
from games.models import Game
from tests.support.players import cards

pytestmark = pytest.mark.django_db

CLASSIC = asdict(PRESETS["classic"])
DAY = 86_400
FORM = {"pace": "live", "live_turn": 30, "days_turn": DAY, "seats": 4}


def verbs(view):
    return sorted({move["do"] for move in view["legal"]})


def test_a_drawn_card_is_kept_once(table, ana):
    table("red-1 red-2", "green-1 green-2", draw="red-8 blue-1", rules=CLASSIC)
    assert ana.refused("pass") == "nothing_to_keep"
    view = ana.move("draw")
    assert verbs(view) == ["pass", "play"]
    sent = {"id": "once", "seen": view["version"]}
    assert ana.move("pass", **sent)["version"] == ana.move("pass", **sent)["version"]
    assert ana.view()["turn"] == 1
    assert cards(ana.view()) == [3, 2]


def test_a_caught_bluff_gives_the_challenger_a_whole_turn(table, ana, bia, clock):
    table("wild-draw4 red-2 red-3", "blue-1 green-2", rules=CLASSIC)
    ana.play("wild-draw4", color="blue")
    clock.skip(25)
    view = bia.move("challenge")
    assert cards(view) == [6, 2]
    assert view["turn"] == 1
    assert clock.until(view["turn_ends_at"]) == 30
    assert view["log"][-1]["events"] == [
        {"kind": "challenged", "seat": 1, "target": 0, "bluff": True},
        {"kind": "drew", "seat": 0, "count": 4, "why": "bluff"},
    ]


@pytest.mark.breaks_a_game  # by giving both one seed, and so the bots the same luck
@pytest.mark.parametrize(("pace", "people"), [("live", 3), ("days", 3), ("live", 1)])
def test_nothing_tells_a_bluff_from_an_honest_card_before_the_verdict(table, ana, bia, zeca, pace, people):
    def seen(other_card):
        table(f"wild-draw4 {other_card} green-9", "blue-1 green-2", "blue-3", rules=CLASSIC, pace=pace, people=people)
        Game.objects.filter(pk=ana.game_id).update(seed="ab" * 32)
        ana.play("wild-draw4", color="blue")
        found = [[each.view(), each.get("events"), each.get("playback")["scenes"][-1:]] for each in (bia, zeca)]
        for view, *_ in found:
            del view["id"], view["invite"]
        return found, Game.objects.get(pk=ana.game_id).deadline

    assert seen("red-2") == seen("green-2")


@pytest.mark.parametrize(
    ("played", "hand", "left"),
    [
        ({"card": "red-draw2"}, "red-1 blue-2", 4),  # a debt with no choice is drawn
        ({"card": "wild-draw4", "color": "red"}, "red-1 blue-2", 2),  # one that can be challenged waits
        ({"card": "red-3"}, "red-1 blue-2", 2),  # so does one card that fits, since she might draw
        ({"card": "red-3"}, "red-1", 1),
        ({"card": "red-3"}, "blue-1 blue-2", 3),
    ],
)
def test_over_days_only_what_leaves_no_choice_is_done_for_her(table, ana, bia, clock, played, hand, left):
    table(f"{played['card']} red-6 red-8", hand, draw="green-1 green-2 green-4 green-6", rules=CLASSIC, pace="days")
    ana.move("play", **played)
    clock.run(60)
    assert cards(bia.view())[1] == left


def test_a_plan_splits_a_pair_that_may_not_finish(table, ana, clock):
    table("red-skip red-skip", "blue-1 blue-2", "blue-3", rules={"number_finish": True, "cut": False}, pace="days")
    ana.post("plan", moves=[{"card": "red-skip", "count": 2}])
    clock.run(1.5)
    assert cards(ana.view())[0] == 1


@pytest.mark.parametrize(
    ("sent", "rules"),
    [
        ({"preset": "classic", "slap": "on"}, CLASSIC),
        ({"preset": "brazilian"}, asdict(PRESETS["brazilian"])),
        ({"preset": "own", "challenge": "on"}, dict.fromkeys(CLASSIC, False) | {"challenge": True, "decks": 1}),
    ],
)
def test_the_form_offers_presets_and_remembers_them(ana, sent, rules):
    view = ana.browser.post("/games/new/", FORM | sent | {"series": "wins 3"}, follow=True).context["boot"]["view"]
    assert (view["rules"], view["series"]["wins"]) == (rules, 3)
    form = ana.browser.get("/games/new/").context["form"]
    assert form["preset"].value() == sent["preset"]
    assert form["series"].value() == "wins 3"


def test_the_invitation_says_how_the_table_differs_and_leads_to_its_own_rules(ana):
    view = ana.open_table(rules=CLASSIC | {"stack": True, "challenge": False}, series={"points": 500}, public=False)
    page = Client().get(f"/join/{view['invite']}/").text
    for words in ("Classic rules", "+ Stacking", "Challenging a +4: off", "Series to 500 points"):
        assert words in page
    assert "/rules/?preset=classic&amp;but=stack&amp;but=challenge" in page
    guide = Client().get("/rules/?preset=classic&but=stack&but=challenge").text
    for words in ("You may draw even if you can play", 'id="stack"', "There is no challenge.", "in three ways"):
        assert words in guide
    for words in ("If you can play, you must", 'id="slap"', "never goes on another black card", "Draw until it fits"):
        assert words not in guide
        assert words in Client().get("/rules/?preset=nonsense&but=slap").text
