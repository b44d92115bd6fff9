import pytest

from tests.support.pages import PHONE, TablePage


@pytest.fixture
def errors():
    """Console errors and uncaught exceptions. Any that is left here fails the test."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(chromium, small_site, errors):
    """Opens a path in a phone-sized browser of its own, logged in as the player if one is given."""
    contexts = []

    def open_page(path, player=None, before=None, **options):
        options = {"viewport": PHONE, "locale": "en-GB", "base_url": small_site.url, **options}
        contexts.append(context := chromium.new_context(**options))
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        if player:
            context.add_cookies([{"name": "sessionid", "value": player.cookie, "url": small_site.url}])
        page = context.new_page()
        if before:
            before(page)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def sit(visit):
    """Opens a player's table, and waits until its socket is up."""
    return lambda player, **options: TablePage(visit(f"/games/{player.game_id}/", player, **options)).online()


@pytest.fixture
def deal(small_site):
    """Deals the given hands to Ana, Bia and Caio, with slow clocks and no cut window unless asked."""

    def rig(*hands, **layout):
        players = small_site.players(*["Ana", "Bia", "Caio", *"DEFGHIJ"][: len(hands)])
        small_site.table(players, *hands, **{"turn_seconds": 600, "slap_seconds": 60, "cut_seconds": 0, **layout})
        return players

    return rig
