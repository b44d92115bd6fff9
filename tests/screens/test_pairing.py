import re

import pytest
from django.test import Client

from games.models import AuditEntry
from games.screens import scenes, services
from games.screens.models import Pairing, Screen
from games.site.tasks import prune
from tests.support import rigging
from tests.support.forms import errors_on
from tests.support.tournaments import Cup

pytestmark = pytest.mark.django_db

MINUTE, HOUR, DAY = 60, 3600, 86_400


class Tv:
    """What its socket would send."""

    def __init__(self):
        self.browser = Client()
        self.browser.get("/tv/")

    @property
    def html(self):
        return scenes.scene_of(services.screen_of(self.browser.cookies["tv"].value)).html

    @property
    def scene(self):
        return re.search(r'data-scene="([\w-]+)"', self.html)[1]

    @property
    def code(self):
        return re.search(r'id="code"[^>]*>([^<]+)', self.html)[1]

    def pair(self, player, **shows):
        return player.post("/tvs", code=self.code, **shows)["id"]


@pytest.fixture
def tv(clock):
    return Tv()


def test_a_code_works_once_however_it_is_typed(tv, family, ana, bia):
    code = tv.code
    bia.post("/tvs", code=f" {code.lower()}-", group=family.id)
    assert tv.scene == "standings"
    assert ana.refusal("/tvs", code=code, group=family.id) == (404, "no_such_code")
    assert [member["name"] for member in family.read()["members"]] == ["Ana", "Bia", "Caio"]


def test_a_code_lasts_ten_minutes(tv, family, ana, clock):
    code = tv.code
    clock.skip(10 * MINUTE - 1)
    assert tv.code == code
    clock.skip(1)
    assert ana.refusal("/tvs", code=code, group=family.id) == (404, "no_such_code")
    assert tv.code != code


def test_guesses_are_limited_on_the_page_and_in_the_api_together(tv, family, ana, clock):
    for _ in range(10):
        assert ana.refusal("/tvs", code="AAAAAA", group=family.id) == (404, "no_such_code")
        page = ana.browser.post("/tv/pair/", {"code": "AAAAAA", "shows": f"group {family.id}"})
        assert "That code is wrong" in errors_on(page)
    assert ana.refusal("/tvs", code=tv.code, group=family.id) == (429, "too_fast")
    clock.skip(61)
    tv.pair(ana, group=family.id)


def test_it_takes_a_member_or_a_seated_player(tv, family, table, ana, caio, zeca):
    private = table("red-1 red-2", "blue-1 blue-2", public=False)
    public = table("red-1 red-2", "blue-1 blue-2", public=True)
    assert zeca.refusal("/tvs", code=tv.code, group=family.id) == (404, "not_found")
    assert caio.refusal("/tvs", code=tv.code, game=private) == (404, "not_found")
    assert caio.refusal("/tvs", code=tv.code, game=public)[1] == "not_seated"
    assert ana.refusal("/tvs", code=tv.code) == (422, "malformed")
    tv.pair(ana, game=private)
    assert f'data-game="{private}"' in tv.html


ENDINGS = {
    "its maker stops it": lambda family, bia, key, clock: bia.request("DELETE", f"/tvs/{key}"),
    "an organiser stops it": lambda family, bia, key, clock: family.organiser.browser.post(f"/tv/pairings/{key}/end/"),
    "its maker leaves": lambda family, bia, key, clock: family.post("leave", bia),
    "its maker is removed": lambda family, bia, key, clock: family.post("remove", name="Bia"),
    "its maker is banned": lambda family, bia, key, clock: rigging.ban("Bia", by="Mod"),
    "its maker ends other logins": lambda family, bia, key, clock: bia.browser.post("/accounts/sessions/"),
    "twelve hours pass": lambda family, bia, key, clock: clock.skip(12 * HOUR),
}


@pytest.mark.parametrize("shows", ["group", "game"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_pairing_ends(tv, family, mod, bia, clock, ending, shows):
    family.deal()
    key = tv.pair(bia, **{shows: family.id if shows == "group" else bia.game_id})
    assert tv.scene == "tables"
    ENDINGS[ending](family, bia, key, clock)
    assert tv.scene == "pair"
    assert family.organiser.get("/tvs") == []


def test_another_member_cannot_stop_it_and_a_moderator_can(tv, family, mod, bia, caio):
    key = tv.pair(bia, group=family.id)
    assert caio.request("DELETE", f"/tvs/{key}").status_code == 404
    caio.browser.post(f"/tv/pairings/{key}/end/")
    assert (caio.get("/tvs"), tv.scene) == ([], "standings")
    mod.do("unpair", f"screens/pairing/{key}")
    assert (tv.scene, AuditEntry.objects.count()) == ("pair", 1)


def test_a_sixth_tv_ends_the_first(family, ana):
    tvs = [Tv() for _ in range(6)]
    for each in tvs:
        each.pair(ana, group=family.id)
    assert [each.scene for each in tvs] == ["pair"] + ["standings"] * 5


def test_it_follows_a_game_night_and_shows_the_code_only_while_that_works(tv, ana, bia, caio, duda):
    night = Cup(ana, bia, caio, duda, name="<b>Copa</b>", table={"seats": 2}, break_seconds=30)
    tv.pair(bia, group=night.circle.id)
    seen = []

    def look():
        night.read()
        seen.append((tv.scene, 'class="qr"' in tv.html))
        assert night.circle.invite not in tv.html
        assert "<b>Copa" not in tv.html

    look()
    night.start()
    look()
    night.play_a_round()
    look()
    night.post("leave", night.people[night.tables()[0]["advanced"][0]])
    look()
    assert seen == [("check-in", True), ("tables", True), ("bracket", False), ("champion", False)]


def test_one_table_is_followed_into_its_rematch(tv, table, ana, bia):
    tv.pair(ana, game=table("red-1", "blue-1", public=False))
    ana.play("red-1")
    again = ana.post("rematch")["id"]
    assert f'data-game="{again}"' in tv.html


def test_a_table_knows_whether_a_tv_shows_it(tv, family, ana, bia, zeca):
    family.deal()
    path = f"/tv/shows/{ana.game_id}/"
    assert ana.browser.get(path).json() == {"on_tv": False}
    tv.pair(bia, group=family.id)
    assert ana.browser.get(path).json() == {"on_tv": True}
    assert zeca.browser.get(path).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_only_its_hash_is_stored_and_it_is_forgotten_after_a_day(tv, family, ana, clock):
    tv.pair(ana, group=family.id)
    assert tv.browser.cookies["tv"].value not in str(Screen.objects.values().get())
    clock.skip(11 * HOUR)
    prune()
    assert tv.scene == "standings"
    clock.skip(DAY)
    prune()
    assert (Screen.objects.count(), Pairing.objects.count()) == (0, 0)
