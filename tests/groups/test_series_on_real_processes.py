"""The features against each other on real processes, where the worker that acts is not the server that was told."""

import pytest

from tests.support import rigging
from tests.support.groups import Circle
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


def test_a_groups_series_through_a_pause_a_plan_a_slap_taken_ahead_a_ban_and_a_vacation(site):
    ana, bia, caio, mod = site.players("Ana", "Bia", "Caio", "Mod")
    table = {"pace": "days", "slap_mode": "ahead", "slap_seconds": 3, "cut_seconds": 0, "series": {"wins": 2}}
    group = Circle(ana, bia, caio, table=table)
    group.deal()
    for each in (ana, bia, caio):
        each.post("orders", forced=False)
    hands = {ana.name: "green-1 green-2", bia.name: "red-9 red-1", caio.name: "yellow-1 yellow-2"}
    site.inside(rigging.lay_out, ana.game_id, hands, bia.name)

    caio.post("reflex")
    assert caio.move("slap", early=True)["slap_ahead_ms"] == 3000
    for each in (ana, bia):
        each.post("reflex")
        wait_for(lambda each=each: each.view()["reflex"] == "go")
        each.move("slap")
    ana.post("pause")
    bia.post("plan", moves=[{"card": "red-9"}])
    ana.post("resume")
    wait_for(lambda: len(caio.view()["hand"]) == 3)  # the plan played the 9, and the false start lost it

    site.inside(rigging.make_moderator, mod.name)
    caio.post("/me/vacation", days=2)
    ana.move("resign")
    site.inside(rigging.ban, ana.name, by=mod.name)
    caio.move("resign")
    assert bia.view()["series"]["winner"] == bia.name
    after = group.read(bia)
    assert [member["name"] for member in after["members"] if member["in"]] == [bia.name]
    assert [member["name"] for member in after["members"] if member["organiser"]] == [ana.name, bia.name]
    assert [line["points"] for line in after["standings"]] == [10, 0, 0]
