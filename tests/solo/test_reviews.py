import json

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from games.accounts.models import User
from games.engine import review
from games.models import LoggedMove
from games.solo.models import Review

pytestmark = pytest.mark.django_db


def page(player, path):
    answer = player.browser.get(path if path.startswith("/") else f"/games/{player.game_id}/{path}")
    assert answer.status_code == 200
    return BeautifulSoup(answer.text, "html.parser")


@pytest.fixture
def thrown_away(table, ana, bia):
    """Ana could have gone out on her pair."""
    table("red-1 red-1", "blue-1 blue-1", "yellow-7 yellow-skip", draw="green-1 green-2", cut_seconds=0)
    ana.play("red-1", uno=True)
    bia.play("blue-1", count=2)


def test_the_call_answers_as_the_command_does_and_is_worked_out_once(
    thrown_away, ana, bia, tmp_path, capsys, monkeypatch
):
    (tmp_path / "game.json").write_text(json.dumps(ana.get("record")))
    call_command("review", tmp_path / "game.json")
    printed = json.loads(capsys.readouterr().out)
    assert ana.get("review") == printed
    monkeypatch.delattr(review, "judgement")
    assert bia.get("review") == printed
    assert page(bia, "match/").select_one("#verdict").text.startswith("You")


def test_a_running_game_has_no_review_and_a_private_one_none_for_strangers(table, ana, zeca):
    table("red-1 red-1", "blue-1 blue-2", public=False)
    ana.play("red-1")
    assert ana.request("GET", "review").json()["error"] == "record_secret"
    assert ana.browser.get(f"/games/{ana.game_id}/choices/1/").status_code == 403
    ana.move("resign")
    assert (
        zeca.request("GET", "review").status_code
        == zeca.browser.get(f"/games/{ana.game_id}/choices/1/").status_code
        == 404
    )
    assert page(ana, "match/").select_one("#verdict").text.startswith("You resigned")


def test_each_reader_is_told_their_own_game(thrown_away, ana, bia, caio, zeca):
    mine = page(ana, "match/")
    assert "a choice of yours gave some of it away" in mine.select_one("#verdict").text
    assert mine.select_one("#mistakes a")["href"] == f"/games/{ana.game_id}/choices/1/"
    assert len(mine.select(".chances polyline")) == 3
    assert [link["data-move"] for link in mine.select("#turning-points a")][:1] == ["1"]
    assert "as good as equal" in page(bia, "match/").select_one("#no-mistakes").text
    assert "never had more than one move" in page(caio, "match/").select_one("#no-mistakes").text
    watched = page(zeca, "match/")
    assert (watched.select_one("#verdict").text[:7], watched.select("#mistakes, #no-mistakes")) == ("Bia won", [])


def test_nobody_is_blamed_for_a_stand_ins_move(thrown_away, ana):
    LoggedMove.objects.update(own=False)
    assert not page(ana, "match/").select("#mistakes")


def test_nor_for_a_pair_that_went_down_in_two_moves(table, ana):
    table("red-1 red-1", "blue-1 blue-1")
    ana.play("red-1")
    ana.move("cut", card="red-1")
    assert not page(ana, "match/").select("#mistakes")


def test_a_choice_is_tried_again_on_what_could_be_seen(thrown_away, ana):
    asked = page(ana, "choices/1/")
    assert [card.use["href"].partition("#")[2] for card in asked.select(".still .card")] == ["red-5", "red-1", "red-1"]
    ways = {button.text.strip(): button["value"] for button in asked.select("#ways-1 button")}
    verdicts = {
        label: page(ana, f"choices/1/?way={way}").select_one("#answer")["data-verdict"] for label, way in ways.items()
    }
    assert verdicts == {"Just this one": "worse", "Both, as a pair": "best"}
    assert not page(ana, "choices/1/?way=9").select("#answer")
    assert [ana.browser.get(f"/games/{ana.game_id}/choices/{number}/").status_code for number in (0, 3)] == [404, 404]


def test_a_profile_shows_its_owner_the_trend_and_judges_nothing(table, ana, bia, clock):
    for drawn in (True, True, True, False, False, False):
        table("green-1 green-2" if drawn else "red-1 red-2", "red-3", cut_seconds=0)
        ana.move("draw") if drawn else ana.play("red-1")
        bia.play("red-3")
    clock.run(1)
    path = f"/players/{User.named('Ana').pk}/"
    assert page(ana, path).select_one("#trends tbody tr").text.split() == ["Drawn", "on", "your", "turn", "0.0", "1.0"]
    assert not page(bia, path).select("#trends")
    assert list(Review.objects.values_list("judgement", flat=True)) == [None] * 6
    assert ana.get("review")["chances"][-1] == [0, 1]
