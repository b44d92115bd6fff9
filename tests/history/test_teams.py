"""Ana and Caio play against Bia and Duda."""

import pytest
from openskill.models import PlackettLuce

from games.accounts.models import User
from games.history.tasks import rebuild
from games.profiles.closing import close_account
from tests.support import rigging
from tests.support.results import everything, listed, results, standing

pytestmark = pytest.mark.django_db

HANDS = ("red-1", "green-2 wild", "blue-9 blue-skip", "yellow-7")
NAMES = ("Ana", "Bia", "Caio", "Duda")


@pytest.fixture
def ana_wins(clock, ana, bia, caio, duda):
    def play(partner, **rules):
        rivals = [name for name in NAMES[1:] if name != partner]
        ana.game_id = rigging.rig(["Ana", rivals[0], partner, rivals[1]], HANDS, rules={"teams": 2, **rules})
        ana.play("red-1")
        clock.run(1)
        return ana.game_id

    return play


def test_ratings_are_those_of_openskills_teams(ana_wins):
    model = PlackettLuce()
    skills = {name: model.rating() for name in NAMES}
    for partner in ("Caio", "Bia", "Caio"):
        ana_wins(partner)
        teams = [["Ana", partner], [name for name in NAMES[1:] if name != partner]]
        rated = model.rate([[skills[name] for name in team] for team in teams], ranks=[1, 2])
        skills = dict(zip(teams[0] + teams[1], rated[0] + rated[1], strict=True))
    assert {name: standing(name).mu for name in NAMES} == {name: pytest.approx(skills[name].mu) for name in NAMES}
    assert [standing(name).wins for name in NAMES] == [3, 1, 2, 0]


def test_resigning_costs_what_losing_does_though_the_partner_wins(pairs, clock, ana, caio):
    game_id = pairs(*HANDS)
    caio.move("resign")
    ana.play("red-1")
    clock.run(1)
    (_, gain), (_, loss), *rest = results(game_id, "outcome", "rating_change")
    assert gain > 0 > loss
    assert rest == [("lost", loss), ("lost", loss)]


def test_in_a_walkover_nobody_gains(pairs, clock, bia, caio, duda):
    game_id = pairs(*HANDS)
    for leaver in (caio, bia, duda):
        view = leaver.move("resign")
    clock.run(1)
    changes = [change for (change,) in results(game_id, "rating_change")]
    assert view["walkover"]
    assert changes[0] is None
    assert changes[1] == changes[2] == changes[3] < 0


def test_with_whom_do_i_win_most(ana_wins, mod, clock, ana, bia, zeca):
    first, with_bia, last = ana_wins("Caio"), ana_wins("Bia"), ana_wins("Caio")
    assert ana.get("/me/partners") == [{"name": "Caio", "games": 2, "wins": 2}, {"name": "Bia", "games": 1, "wins": 1}]
    assert bia.get("/me/partners") == [{"name": "Ana", "games": 1, "wins": 1}, {"name": "Duda", "games": 2, "wins": 0}]
    assert ana.get("/players/Caio")["head_to_head"] == {"games": 1, "ahead": 1, "behind": 0}
    assert [game["game"] for game in ana.get("/history?partner=Caio")["items"]] == [last, first]
    caios = User.named("Caio").pk
    assert (listed(ana, f"partner={caios}"), listed(ana, f"rival={caios}")) == ([last, first], [with_bia])
    assert "With whom I win most" in ana.browser.get("/history/").text
    assert "With whom I win most" not in zeca.browser.get(f"/players/{caios}/history/").text
    assert "As partners, you have won 2 of 2" in ana.browser.get(f"/players/{caios}/").text

    mod.do("annul", f"games/game/{with_bia}")
    clock.run(1)
    assert [each["name"] for each in ana.get("/me/partners")] == ["Caio"]
    before = everything()
    rebuild()
    assert everything() == before
    close_account(User.named("Caio"))
    assert ana.get("/me/partners") == []


def test_a_row_and_the_match_speak_of_the_team(ana_wins, caio, duda):
    game_id = ana_wins("Caio")
    [won], [lost] = (each.browser.get("/history/").context["rows"] for each in (caio, duda))
    assert (won.title, won.won, won.highlight.words) == ("1st of 2 teams", True, "Ana won it for the team")
    assert (lost.title, lost.won, lost.others) == ("2nd of 2 teams", False, "with Bia, against Ana and Caio")
    match = duda.browser.get(f"/games/{game_id}/match/")
    assert [(step.place, step.name) for step in match.context["podium"]] == [(1, "Ana and Caio"), (2, "Bia and Duda")]
    assert "Ana and Caio won\n" in match.text


def test_a_rows_place_when_people_have_left(pairs, clock, ana, bia, caio):
    game_id = pairs(*HANDS)
    caio.move("resign")
    rigging.send_away(game_id, 0)
    clock.run(3)
    titles = [each.browser.get("/history/").context["rows"][0].title for each in (ana, bia, caio)]
    assert titles == ["2nd of 2 teams", "1st of 2 teams", "2nd of 2 teams"]


def test_when_the_rivals_resign_neither_partner_has_won_it_for_the_other(pairs, clock, ana, bia, caio, duda):
    pairs("red-1", "green-2 wild", "blue-9", "yellow-7")
    bia.move("resign")
    duda.move("resign")
    clock.run(1)
    rows = [each.browser.get("/history/").context["rows"][0] for each in (ana, caio)]
    assert [(row.won, row.highlight.words) for row in rows] == [(True, "Won the game")] * 2
