"""Ana and Caio play against Bia and Duda."""

import pytest

from games.accounts.models import User
from games.models import Game, Player
from games.profiles.closing import close_account
from tests.support import rigging
from tests.support.results import go_on, listed, win

pytestmark = pytest.mark.django_db

HANDS = ("red-1", "wild", "blue-9", "green-skip")  # worth 70 to Ana and Caio


def scores(view):
    return {seat["name"]: seat["score"] for seat in view["players"]}


def test_the_score_is_the_teams_and_so_is_the_series(pairs, clock, ana, bia, caio, duda):
    first = pairs(*HANDS, series={"points": 100})
    assert ana.play("red-1")["series"]["scores"] == {"Ana": 70, "Bia": 0, "Caio": 70, "Duda": 0}
    view = go_on(clock, ana, bia, caio, duda)
    assert [(seat["name"], seat["team"]) for seat in view["players"]] == [
        ("Ana", 0),
        ("Bia", 1),
        ("Caio", 0),
        ("Duda", 1),
    ]
    lobby = bia.browser.get("/").text
    assert "With Duda, against Ana and Caio" in lobby
    assert "game 2: Ana and Caio 70, Bia and Duda 0." in lobby

    series = win(caio, Ana="wild", Bia="blue-skip", Duda="blue-skip")["series"]
    assert (series["winner"], series["winner_seat"], series["winner_seats"]) == ("Caio", 2, [0, 2])
    clock.run(60)
    assert [listed(each, "outcome=won") for each in (ana, bia, caio)] == [[ana.game_id], [], [ana.game_id]]
    assert "Ana and Caio won the series! 110\N{EN DASH}0" in bia.browser.get("/history/").text
    sheet = bia.browser.get(f"/games/{first}/match/").context["sheet"]
    assert [line.gains for line in sheet] == [[("Ana and Caio", 70)], [("Ana and Caio", 40)]]


@pytest.mark.parametrize("how", ["resigns", "is away", "closes the account"])
def test_a_bot_takes_the_place_of_a_partner_who_leaves(pairs, clock, ana, caio, how):
    game_id = pairs(*HANDS, series={"wins": 2})
    if how == "resigns":
        caio.move("resign")
    elif how == "is away":
        rigging.send_away(game_id, 2)
    ana.play("red-1")
    if how == "closes the account":
        close_account(User.named("Caio"))
    view = go_on(clock, ana)
    assert list(scores(view).items()) == [("Ana", 1), ("Bia", 0), ("Capivara", 1), ("Duda", 0)]
    assert view["players"][2]["level"] == "normal"


def test_whoever_resigns_does_not_win_the_series_with_their_team(pairs, clock, ana, caio):
    pairs(*HANDS, series={"wins": 1})
    caio.move("resign")
    assert ana.play("red-1")["series"]["winner_seats"] == [0]
    clock.run(1)
    assert (listed(ana, "outcome=won"), listed(caio, "outcome=won")) == ([ana.game_id], [])


def test_a_stand_ins_win_scores_for_a_partner_who_is_there(pairs, clock, caio):
    rigging.send_away(pairs(*HANDS, series={"wins": 1}), 0)
    clock.run(3)
    assert caio.view()["series"]["winner"] == "Caio"


def test_the_last_team_left_has_won_the_series(pairs, ana, bia, duda):
    pairs(*HANDS, series={"wins": 5})
    bia.move("resign")
    series = duda.move("resign")["series"]
    assert (series["winner_seats"], series["next_at"]) == ([0, 2], None)


def test_a_team_of_which_nobody_stays_leaves_and_the_others_stay_together(person, clock):
    people = [person(name) for name in ("Ana", "Bia", "Caio", "Duda", "Edu", "Fia")]
    game_id = rigging.rig([each.name for each in people], ["red-1"] * 6, rules={"teams": 3}, series={"wins": 3})
    for each in people:
        each.game_id = game_id
    for leaver in people[1::3]:
        leaver.move("resign")
    people[0].play("red-1")
    view = go_on(clock, people[0])
    assert (view["rules"]["teams"], scores(view)) == (2, {"Ana": 1, "Caio": 0, "Duda": 1, "Fia": 0})
    assert [seat["team"] for seat in view["players"]] == [0, 1, 0, 1]


def test_an_annulled_game_comes_off_the_whole_teams_score(pairs, clock, mod, ana, caio):
    first = pairs(*HANDS, series={"points": 100})
    caio.move("resign")
    ana.play("red-1")
    go_on(clock, ana)
    assert win(ana, Bia="wild", Capivara="red-2", Duda="red-3")["series"]["winner_seats"] == [0, 2]
    mod.do("annul", f"games/game/{first}")
    view = ana.view()
    assert scores(view) == {"Ana": 53, "Bia": 0, "Capivara": 53, "Duda": 0}
    assert (view["series"]["winner"], view["series"]["winner_seats"]) == (None, [])


def test_the_winners_of_earlier_series_are_marked_by_the_migration(table, ana):
    table("red-1", "wild", series={"wins": 1})
    ana.play("red-1")
    Player.objects.update(won_series=False)
    rigging.run_its_python("games", "0027_fill_series_winners")
    assert [player.won_series for player in Game.objects.get().players.all()] == [True, False]
