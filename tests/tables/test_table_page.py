"""What the server puts on a table's page."""

import pytest

from games.tables.store import read_for_a_list
from games.tables.templatetags import preview_of
from tests.support import rigging

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("sent", "taken"),
    [
        ("/groups/1/?welcome=1", "/groups/1/?welcome=1"),
        *(
            (bad, None)
            for bad in ("", "rules", "//example.org/", "/\\example.org", "https://example.org/", "javascript:1")
        ),
    ],
)
def test_a_lesson_leads_on_only_to_a_page_of_this_site(ana, sent, taken):
    page = ana.browser.get(f"/games/{ana.post('/lesson')['id']}/", {"next": sent})
    assert page.context["after_the_lesson"] == taken
    assert ("Play against bots" in page.text) == (taken is None)


def test_another_game_takes_no_next_page(ana, bia):
    game_id = rigging.rig([ana.name, bia.name], ["red-1 red-2"] * 2)
    assert ana.browser.get(f"/games/{game_id}/", {"next": "/rules/"}).context["after_the_lesson"] is None


def test_whoever_has_resigned_has_no_preview_of_their_hand(ana, bia, caio):
    ana.game_id = rigging.rig([ana.name, bia.name, caio.name], ["red-1 red-2"] * 3, pace="days")
    ana.move("resign")
    [game] = read_for_a_list([ana.game_id]).values()
    assert (preview_of(game, 0), preview_of(game, 1).my_cards) == (None, 2)
