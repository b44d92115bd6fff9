import pytest

from games.models import Result
from tests.support import rigging
from tests.support.forms import squeezed
from tests.support.groups import Circle

pytestmark = pytest.mark.django_db


def head_starts(people):
    return {each["name"]: each["head_start_ms"] for each in people}


def test_an_organiser_gives_one_and_the_next_game_shows_it_to_all_and_is_unrated(family, ana, bia, caio):
    family.post("members", name="Bia", head_start_ms=400)
    expected = {"Ana": 0, "Bia": 400, "Caio": 0}
    assert head_starts(family.read(caio)["members"]) == expected
    for path in ("", "members/"):
        assert "0.4 s head start on the slap" in squeezed(family.page(path, caio).text)
    assert "A game with a head start is not rated." in family.page("", caio).text
    family.deal()
    view = caio.get(f"/games/{caio.game_id}")
    assert head_starts(view["players"]) == expected
    assert not view["rated"]
    assert "Just for fun" in caio.browser.get(f"/games/{caio.game_id}/").text


def test_it_moves_no_rating_and_a_rematch_without_it_does(ana, bia, clock):
    group = Circle(ana, bia)

    def is_rated_when_won():
        rigging.lay_out(ana.game_id, {"Ana": "red-1", "Bia": "green-1"}, "Ana")
        ana.play("red-1")
        clock.run(0)
        return Result.objects.filter(game=ana.game_id, rated=True).exists()

    group.post("members", name="Bia", head_start_ms=400)
    group.deal()
    assert not is_rated_when_won()
    group.post("members", name="Bia", head_start_ms=0)
    rematch = ana.post("rematch")["id"]
    bia.post("rematch")
    ana.game_id = rematch
    assert is_rated_when_won()


def test_a_running_game_keeps_what_it_was_dealt_with(family, ana):
    family.deal()
    family.post("members", name="Bia", head_start_ms=400)
    assert set(head_starts(ana.get(f"/games/{ana.game_id}")["players"]).values()) == {0}
    assert ana.view()["rated"]


def test_with_no_slap_it_changes_nothing(family, ana):
    family.post("settings", table={"rules": {"slap": False}})
    family.post("members", name="Bia", head_start_ms=400)
    assert "head start on the slap" not in family.page().text
    family.deal()
    assert set(head_starts(ana.get(f"/games/{ana.game_id}")["players"]).values()) == {0}
    assert ana.view()["rated"]


def test_only_an_organiser_may_and_only_up_to_a_second(family, ana, bia):
    assert family.refusal("members", bia, head_start_ms=200) == (403, "not_organiser")
    for ms in (-1, 1001):
        assert ana.request("POST", f"{family.path}/members", {"name": "Bia", "head_start_ms": ms}).status_code == 422
    for sender, ms in [(bia, "200"), (ana, "1001"), (ana, "soon"), (ana, "")]:
        sender.browser.post(f"{family.path}/members/", {"name": "Bia", "do": "head_start", "head_start_ms": ms})
    assert set(head_starts(family.read()["members"]).values()) == {0}


def test_the_page_sets_it_and_takes_it_off_and_keeps_a_programs_number_on_offer(family, ana):
    family.post("members", name="Bia", head_start_ms=333)
    assert '<option value="333" selected>' in squeezed(family.page("members/").text)
    for ms in (1000, 0):
        ana.browser.post(f"{family.path}/members/", {"name": "Bia", "do": "head_start", "head_start_ms": ms})
        assert head_starts(family.read()["members"])["Bia"] == ms
