"""The form's kinds of table, its fold, and a challenge."""

import pytest
from bs4 import BeautifulSoup

from games.accounts.models import User
from games.lobby.presets import TABLE_KINDS
from games.models import Game, Invitation
from games.profiles.services import block
from tests.support import rigging
from tests.support.forms import TABLE_FORM, errors_on

pytestmark = pytest.mark.django_db

FORM = TABLE_FORM | {"start_when_full": "on"}


def shown(answer):
    """The kind that is chosen, and whether the rest is unfolded."""
    page = BeautifulSoup(answer.text, "html.parser")
    tile = page.select_one("[name=kind][checked]")
    return tile and tile["value"], page.select_one("#more-settings").has_attr("open")


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("live", ("live", 30, 4, True, "window")),
        ("days", ("days", 86_400, 10, True, "ahead")),
        ("calm", ("live", 120, 8, True, "window")),
    ],
)
def test_a_kind_is_enough_to_open_a_table(ana, kind, expected):
    ana.browser.post("/games/new/", {"kind": kind, "seats": 3})
    game = Game.objects.get()
    assert (game.pace, game.turn_seconds, game.slap_seconds, game.options.slap, game.slap_mode) == expected


@pytest.mark.parametrize("kind", TABLE_KINDS)
def test_each_kind_is_recognised_again_with_the_rest_folded(ana, kind):
    assert shown(ana.browser.get("/games/new/")) == ("live", False)
    room = ana.browser.post("/games/new/", FORM | {"kind": kind, "seats": 6}).url
    assert shown(ana.browser.get("/games/new/")) == shown(ana.browser.get(f"{room}settings/")) == (kind, False)


@pytest.mark.parametrize(
    ("fields", "kind"),
    [({"live_turn": 15}, None), ({"cut_seconds": 0}, None), ({"series": "wins 2"}, None), ({"public": "on"}, "live")],
)
def test_an_unusual_setting_is_not_folded_away(ana, fields, kind):
    ana.browser.post("/games/new/", FORM | {"preset": "brazilian"} | fields)
    assert shown(ana.browser.get("/games/new/")) == (kind, True)


def test_an_error_unfolds_the_rest(ana):
    assert shown(ana.browser.post("/games/new/", FORM | {"kind": "days", "seats": 11})) == ("days", True)
    assert "nope is not one of" in errors_on(ana.browser.post("/games/new/", FORM | {"kind": "nope"}))


def test_a_new_table_over_days_takes_its_slap_ahead_whatever_was_used_before(ana):
    rigging.set_user("Ana", last_table={"pace": "days", "slap_mode": "reflex"})
    assert 'name="slap_mode"' not in ana.browser.get("/games/new/").text
    ana.browser.post("/games/new/", FORM | {"pace": "days", "slap_mode": "window"})
    assert Game.objects.get().slap_mode == "ahead"


@pytest.mark.parametrize("mode", ["window", "reflex"])
def test_a_table_keeps_another_way_of_slapping_until_its_host_chooses(ana, mode):
    ana.open_table(pace="days", slap_mode=mode)
    assert f'<option value="{mode}" selected>' in ana.browser.get(f"/games/{ana.game_id}/settings/").text
    ana.press("settings", kind="days", seats=5)
    assert (ana.view()["seats"], ana.view()["slap_mode"]) == (5, mode)
    ana.press("settings", kind="days", seats=5, slap_mode="ahead")
    assert ana.view()["slap_mode"] == "ahead"


@pytest.mark.parametrize(("was", "kind", "mode"), [("live", "days", "ahead"), ("days", "live", "window")])
def test_a_change_of_pace_brings_that_paces_slap(ana, was, kind, mode):
    ana.open_table(pace=was)
    ana.press("settings", kind=kind, seats=4)
    assert ana.view()["slap_mode"] == mode


def challenge(name):
    return f"/games/new/?challenge={User.named(name).pk}"


def test_a_challenge_is_a_private_table_for_two_with_an_invitation(ana, bia):
    rigging.set_user("Ana", last_table={"seats": 8, "public": True})
    page = ana.browser.get(challenge("Bia"))
    assert "Challenge Bia" in page.text
    assert f"#{User.named('Bia').face.avatar}" in page.text
    assert [page.context["form"][name].value() for name in ("seats", "public")] == [2, False]
    ana.browser.post(challenge("Bia"), FORM | {"kind": "days", "seats": 2})
    [invitation] = bia.get("/invitations")
    assert (invitation["sender"], invitation["table"]["pace"]) == ("Ana", "days")
    assert User.named("Ana").last_table["seats"] == 8


def test_a_challenge_that_is_refused_leaves_no_table(ana, bia):
    block(User.named("Bia"), User.named("Ana"))
    assert "Bia" in errors_on(ana.browser.post(challenge("Bia"), FORM))
    assert not Game.objects.exists()
    assert not Invitation.objects.exists()


@pytest.mark.parametrize("who", ["0", "x", "-1", "9" * 40])
def test_nobody_can_be_challenged_who_is_not_there(ana, who):
    assert ana.browser.get(f"/games/new/?challenge={who}").status_code == 404


def test_challenging_oneself_is_an_ordinary_table(ana):
    assert ana.browser.get(challenge("Ana")).context["rival"] is None
