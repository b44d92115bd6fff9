import re

import pytest
from django.utils.html import strip_tags

from games.accounts.models import FOR_GOOD, User
from games.models import Game, Result
from tests.support import rigging
from tests.support.forms import squeezed

pytestmark = pytest.mark.django_db


def profile(reader, name):
    return squeezed(reader.browser.get(f"/players/{User.named(name).pk}/").text)


def test_games_are_counted_alike_in_the_history_the_profile_and_the_leaderboard(table, clock, ana, mod):
    for settings in ({}, {"rated": False}, {"people": 1}):
        table("red-1", "red-2", **settings)
        ana.play("red-1")
    ended = table("red-1", "red-2")
    mod.do("end", f"games/game/{ended}")
    clock.run(0)
    for page in (ana.browser.get("/history/").text, profile(ana, "Ana"), ana.browser.get("/leaderboard/").text):
        assert set(re.findall(r"(\d+) games?, (\d+) wins?", squeezed(strip_tags(page)))) == {("3", "3")}


def test_a_lesson_stays_out_of_the_history_when_it_is_annulled(ana, clock):
    ana.game_id = ana.browser.post("/games/lesson/", follow=True).context["game"].pk
    ana.move("resign")
    Game.objects.update(annulled=True, to_enter=True)
    clock.run(0)
    assert not Result.objects.exists()


def test_a_new_player_is_invited_to_play_and_shown_no_zeros(ana):
    page = profile(ana, "Ana")
    assert "Your first game is waiting" in page
    assert "0 games" not in page
    assert "Best slap" not in page


def test_my_own_profile_leads_to_my_settings(ana, mod):
    def links(page):
        return re.findall(r'<a href="([^"]+)"', "".join(re.findall(r'<nav class="mine".*?</nav>', page)))

    assert links(profile(ana, "Ana")) == ["/settings/", "/settings/face/", "/rules/"]
    assert links(profile(mod, "Mod"))[-1] == "/admin/"
    assert links(profile(ana, "Mod")) == []


@pytest.mark.parametrize("obstacle", ["I blocked", "they blocked", "closed", "banned"])
def test_a_challenge_is_offered_only_where_it_could_be_taken(ana, bia, obstacle):
    me, other = User.named("Ana"), User.named("Bia")
    assert f"/games/new/?challenge={other.pk}" in profile(ana, "Bia")
    assert "?challenge=" not in profile(ana, "Ana")
    match obstacle:
        case "I blocked":
            me.blocked.add(other)
        case "they blocked":
            other.blocked.add(me)
        case "closed":
            rigging.set_user("Bia", closing=True, is_active=False)
        case "banned":
            rigging.set_user("Bia", banned_until=FOR_GOOD)
    assert "?challenge=" not in profile(ana, "Bia")


def test_games_together_leaves_out_someone_whose_name_holds_the_rivals(table, clock, ana, person):
    together = table("red-1", "red-2")
    ana.play("red-1")
    person("Fabiana")
    ana.game_id = rigging.rig(["Ana", "Fabiana"], ["red-1", "red-2"])
    ana.play("red-1")
    clock.run(0)
    link = re.search(r'href="([^"]+)"> ?1 game together', profile(ana, "Bia"))[1].replace("&amp;", "&")
    assert [row.result.game_id for row in ana.browser.get(link).context["rows"]] == [together]


def test_the_leaderboard_has_a_podium(table, clock, ana):
    table("red-1", "red-2", "red-3 red-4")
    ana.play("red-1")
    clock.run(0)
    podium = ana.browser.get("/leaderboard/").context["podium"]
    assert [(step["place"], step["name"]) for step in podium] == [(1, "Ana"), (2, "Bia"), (3, "Caio")]
    assert podium[0]["face"] == User.named("Ana").face
