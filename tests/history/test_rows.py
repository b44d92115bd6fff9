"""What a row of the history says."""

import pytest

from games.history.queries import PAGE_LENGTH
from games.models import Game
from tests.support import rigging
from tests.support.results import go_on, listed, win

pytestmark = pytest.mark.django_db


def rows(player, path="/history/"):
    return player.browser.get(path).context["rows"]


def told(player):
    [row] = rows(player)
    return row.title, row.highlight and row.highlight.words


def test_a_row_has_the_place_the_winning_card_a_highlight_and_the_preset(table, clock, ana, bia, caio):
    table("red-1 red-2 red-3", "red-8", "red-4", turn=1)
    view = bia.play("red-8")
    clock.run(0)
    assert told(ana) == ("3rd of 3", "3 cards left")
    assert told(bia) == ("1st of 3", "Won the game")
    assert told(caio) == ("2nd of 3", "One card from winning")
    [row] = rows(ana)
    assert (row.card, row.others) == ("red-8", "Bia, Caio")
    assert [face.avatar for face in row.faces] == [view["players"][seat]["avatar"] for seat in (1, 2, 0)]
    assert "Brazilian rules" in ana.browser.get("/history/").text
    assert "3º de 3" in ana.browser.get("/history/", headers={"Accept-Language": "pt-br"}).text


def test_a_resignation_has_no_winning_card(table, clock, ana, bia):
    table("red-1 red-2", "red-3 red-4")
    bia.move("resign")
    clock.run(0)
    assert told(bia) == ("2nd of 2", "Resigned")
    assert told(ana) == ("1st of 2", "The last one at the table")
    assert rows(ana)[0].card is None


def test_being_away_while_the_others_resign_is_no_first_place(table, clock, ana, bia):
    rigging.send_away(table("red-1 red-2", "red-3 red-4"), 1)
    ana.move("resign")
    clock.run(0)
    assert told(bia) == ("Away at the end", "The bot standing in for Bia won")
    assert not rows(bia)[0].won


def test_a_series_is_one_row_and_is_filtered_by_its_own_result(table, clock, ana, bia):
    first = table("red-1", "red-2", series={"wins": 2})
    ana.play("red-1")
    go_on(clock, ana, bia)
    assert told(ana) == ("1st of 2 so far", "1\N{EN DASH}0")
    assert listed(ana, "outcome=won") == listed(bia, "outcome=lost") == []
    win(bia, Ana="blue-2")
    go_on(clock, ana, bia)
    win(bia, Ana="blue-2")
    clock.run(0)
    assert told(ana) == ("2nd of 2", "Bia won the series! 2\N{EN DASH}1")
    assert rows(ana)[0].games == ana.browser.get("/history/").context["total"].games == 3
    assert listed(ana, "outcome=won") == listed(bia, "outcome=lost") == []
    assert listed(ana, "outcome=lost") == listed(bia, "outcome=won") == [ana.game_id]
    last, *earlier = ana.get("/history")["items"]
    assert last["series"] == {"first_game": first, "number": 3, "scores": [1, 2], "winner": 1}
    assert [past["outcome"] for past in earlier] == ["lost", "won"]


def test_someone_who_left_a_private_series_sees_no_more_of_it(table, clock, ana, bia, caio):
    first = table("red-1", "red-2", "red-3", series={"wins": 2}, public=False)
    bia.move("resign")
    ana.play("red-1")
    go_on(clock, ana, caio)
    win(ana, Caio="blue-2")
    clock.run(0)
    assert told(bia)[0] == "Left the series"
    assert listed(bia, "outcome=lost") == listed(bia, of="Ana") == [first]
    assert told(caio)[0] == "2nd of 3"
    assert listed(caio, "opponent=bi") == [caio.game_id]


def test_a_series_that_a_moderator_ends_has_no_result(table, clock, ana, bia, mod):
    table("red-1", "red-2", series={"wins": 2})
    ana.play("red-1")
    mod.do("end", f"games/game/{go_on(clock, ana, bia)['id']}")
    clock.run(0)
    assert told(ana)[0] == "No result"
    assert rows(ana)[0].games == 1
    assert listed(ana, "outcome=counted") == listed(ana, "outcome=none") == [ana.game_id]


def test_a_series_that_spans_a_page_is_listed_once(table, clock, ana, bia):
    table("red-1", "red-2", series={"wins": 2})
    ana.play("red-1")
    last = go_on(clock, ana, bia)["id"]
    singles = []
    for _ in range(PAGE_LENGTH):
        singles.append(table("red-1", "red-2"))
        ana.play("red-1")
    clock.run(1)
    ana.game_id = last
    win(ana, Bia="blue-2")
    clock.run(0)
    older = ana.browser.get("/history/").context["older"]
    assert listed(ana) + listed(ana, f"before={older}") == [last, *singles[::-1]]


@pytest.mark.breaks_a_game
def test_a_game_that_cannot_be_read_keeps_its_row(table, clock, ana):
    table("red-1", "red-2")
    ana.play("red-1")
    clock.run(0)
    Game.objects.update(snapshot="{")
    assert told(ana) == ("1st of 2", None)
