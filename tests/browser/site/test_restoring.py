"""Pages that stay open while their site is stopped, restored from a backup and started again."""

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support import tv as sofa
from tests.support.pages import BadLine, TablePage
from tests.support.services import wait_for
from tests.support.sites import Site, stop
from tests.support.tournaments import Cup

pytestmark = pytest.mark.slow

SLOW = {"seats": 2, "turn_seconds": 600, "cut_seconds": 0}
HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def test_a_game_night_goes_back_a_round_and_every_screen_follows(visit, tmp_path, errors):
    with Site(tmp_path) as site:
        server = site.serve()
        eva, fabi = site.players("Eva", "Fabi")
        night = Cup(*site.players("Ana", "Bia", "Caio", "Duda"), table=SLOW, consolation=False)
        heats = night.start()
        for heat in heats:
            hands = dict(zip(heat["players"], HANDS, strict=True))
            site.inside(rigging.lay_out, heat["game"], hands, heat["players"][0])
        tv = visit(f"{site.url}/tv/", viewport=sofa.HD)
        night.organiser.post("/tvs", code=sofa.code_on(tv), group=night.circle.id)
        site.command("backup", "night.zip", check=True)

        def sit(player, **options):
            return TablePage(visit(f"{site.url}/games/{player.game_id}/", player, **options)).online()

        winner, loser = (night.people[name] for name in heats[0]["players"])
        winner.play("red-1")
        night.play_a_round()
        at_an_ended_game = sit(loser)
        given_away = site.table([eva, fabi], *HANDS, **SLOW)
        wait_for(lambda: len(night.tables()) == 1 and winner.game_id)
        line = BadLine()
        in_the_final, at_another_game = sit(winner), sit(eva, before=line.install)
        expect(tv.locator(".aside")).to_be_hidden()

        # Eva's phone hears nothing until her game's id has been given to another.
        line.loses_down = True
        at_another_game.page.route(
            at_another_game.page.url, lambda asked: asked.abort() if line.loses_down else asked.continue_()
        )
        site.leave()
        stop(server)
        site.command("restore", "night.zip", "--replace", "--no-audit", check=True)
        site.serve(port=int(site.url.rpartition(":")[2]))

        expect(in_the_final.page).to_have_url(f"{site.url}/games/{heats[0]['game']}/", timeout=60_000)
        at_an_ended_game.expect_top("red-5")
        expect(at_an_ended_game["result"]).to_be_hidden()
        in_the_final.online().card("red-2").click()
        at_an_ended_game.expect_top("red-2")
        expect(tv.locator(f'[data-game="{heats[0]["game"]}"] [href$="#red-2"]')).to_be_attached()

        while site.table([eva, fabi], "blue-1 blue-2", "blue-3 blue-4", top="blue-5", **SLOW) < given_away:
            pass
        with at_another_game.page.expect_event("load", timeout=60_000):
            line.loses_down = False
        at_another_game.expect_top("blue-5")

        wait_for(lambda: night.play_a_round() or night.read()["champions"])
        expect(tv.locator('[data-scene="champion"]')).to_be_visible()
        for page in (tv, in_the_final.page, at_an_ended_game.page, at_another_game.page):
            page.close()
    errors[:] = [error for error in errors if not error.startswith(("WebSocket connection", "Failed to load"))]
