import pytest
from playwright.sync_api import expect

from games.engine.rules import DECK_ORDER
from tests.support import rigging
from tests.support.axe import LOOKS, check
from tests.support.pages import DESKTOP, PHONE

pytestmark = pytest.mark.slow


@LOOKS
def test_the_pages_around_the_table(visit, deal, errors, look):
    ana, bia = deal("red-1", "red-2 red-3")
    ana.play("red-1")
    waiting = ana.open_table(bia)
    ana.post("bots")
    invitation = f"/join/{waiting['invite']}/"
    for player, paths in [
        (None, ["/", "/rules/", invitation, "/accounts/signup/", "/accounts/login/", "/accounts/password/reset/"]),
        (
            ana,
            [
                "/",
                "/games/new/",
                f"/games/{waiting['id']}/",
                "/history/",
                "/settings/",
                "/settings/tokens/",
                "/settings/close/",
                f"/games/{waiting['id']}/report/",
                "/accounts/email/",
                "/nowhere/",
            ],
        ),
    ]:
        page = visit("/", player, **look)
        for path in paths:
            page.goto(path)
            check(page)
    errors.remove("Failed to load resource: the server responded with a status of 404 (Not Found)")


def test_the_moderators_pages(visit, deal, small_site):
    ana, _ = deal("red-1 red-2", "red-2 red-3")
    ana.post("chat", text="oi")
    small_site.inside(rigging.make_moderator, ana.name)
    small_site.inside(rigging.crowd, 500)  # so that the list of players has pages
    page = visit("/admin/", ana, viewport=DESKTOP, bypass_csp=True)  # axe copies the admin's imported styles inline
    for path in ("", "games/game/", f"games/game/{ana.game_id}/change/", "games/message/", "accounts/user/"):
        page.goto(f"/admin/{path}")
        check(page)


@LOOKS
def test_the_table_in_each_of_its_states(deal, sit, look):
    ana, bia, caio = deal(" ".join([*list(DECK_ORDER)[:29], "wild"]), "red-7 green-9", "red-9 green-7")
    table = sit(ana, reduced_motion="reduce", **look)
    check(table.page)
    table.card("wild").click()
    check(table.page)
    table["choices"].get_by_role("button", name="red").click()
    table.expect_top("wild")
    bia.play("red-7")
    bia.post("chat", text="ops")
    if look["viewport"] == PHONE:
        table.open_chat()
    expect(table["chat-note"]).to_contain_text("Silence")
    check(table.page)
    table.page.keyboard.press("Escape")
    caio.play("red-9")
    expect(table["slap"]).to_be_visible()
    check(table.page)
    table["slap"].click()
    bia.move("slap")
    caio.move("slap")
    table.expect_logged("lost the slap")
    check(table.page)
    table.button("Menu").click()
    check(table.page)
    table.page.keyboard.press("Escape")
    bia.move("resign")
    caio.move("resign")
    expect(table["result"]).to_be_visible()
    check(table.page)
