import json
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from games.accounts.models import User
from games.profiles.closing import close_account
from games.solo.models import Attempt, Puzzle, puzzle_day
from games.solo.tasks import prepare_puzzles
from tests.support.solo import LAYOUT, SOLUTION, WRONG, set_puzzle

pytestmark = pytest.mark.django_db

DAY = 24 * 3600
MOVES = "/puzzles/today/moves"


@pytest.fixture
def today(clock):
    return set_puzzle()


def tap(browser, *moves, button="line", day=None):
    answer = browser.post(f"/puzzles/{day or puzzle_day()}/", {button: json.dumps({"moves": moves})})
    return BeautifulSoup(answer.text, "html.parser")


def solve(player):
    set_puzzle()
    return player.post(MOVES, moves=SOLUTION)


def test_a_day_has_one_puzzle_for_everyone_and_a_worker_finds_tomorrows(ana, bia, clock):
    found = ana.get("/puzzles/today")
    assert (
        found["position"]
        == bia.get(f"/puzzles/{found['day']}")["position"]
        == Client().get("/puzzle/").context["puzzle"].layout
    )
    prepare_puzzles()
    tomorrow = puzzle_day() + timedelta(days=1)
    assert list(Puzzle.objects.order_by("day").values_list("day", flat=True)) == [puzzle_day(), tomorrow]
    assert (
        ana.request("GET", f"/puzzles/{tomorrow}").status_code
        == Client().get(f"/puzzles/{tomorrow}/").status_code
        == 404
    )


def test_following_the_hints_solves_a_puzzle_that_was_found(ana):
    moves, status = [], "playing"
    while status == "playing":
        moves.append(ana.post("/puzzles/today/hint", moves=moves)["move"])
        status = (last := ana.post(MOVES, moves=moves))["status"]
    assert (status, last["result"]) == ("solved", {"name": "Ana", "solved": True, "tries": 1, "hints": len(moves)})


def test_the_day_turns_at_midnight_in_brasilia(ana, today, clock):
    clock.skip(14.9 * 3600)
    assert ana.get("/puzzles/today")["day"] == today
    clock.skip(0.2 * 3600)
    assert set_puzzle() == ana.get("/puzzles/today")["day"] != today


def test_a_wrong_move_is_refuted_and_counts_once_however_often_it_is_sent(ana, today):
    for _ in range(2):
        answer = ana.post(MOVES, moves=[WRONG])
    assert answer["answers"] == [{"seat": 1, "do": "play", "card": "blue-1", "count": 2}]
    assert (answer["status"], answer["legal"], answer["result"]["tries"]) == ("failed", [], 1)
    assert ana.post("/puzzles/today/hint", moves=[WRONG]) == {"move": None}
    assert solve(ana)["result"] == {"name": "Ana", "solved": True, "tries": 2, "hints": 0}
    assert ana.post(MOVES, moves=[WRONG | {"count": 1}])["result"]["tries"] == 2


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ([{"do": "draw"}], "must_play"),
        ([{"do": "play", "card": "wild", "color": "red"}], "not_in_hand"),
        ([{"do": "resign"}], "not_your_turn"),
        ([*SOLUTION, WRONG], "game_over"),
    ],
)
def test_an_illegal_move_is_refused_and_costs_no_try(ana, today, moves, code):
    assert ana.refusal(MOVES, moves=moves) == (409, code)
    assert "Traceback" not in tap(ana.browser, *moves).text
    assert ana.get("/puzzles/today")["result"]["tries"] == 0


def test_the_page_holds_every_card_and_no_solution(today):
    answer = Client().get("/puzzle/")
    page = BeautifulSoup(answer.text, "html.parser")
    assert len(page.select(".still .card")) == sum(map(len, (*LAYOUT["hands"], LAYOUT["draw"], LAYOUT["discard"])))
    offered = {button["value"] for button in page.select("[name=line]")}
    assert sorted(len(json.loads(value)["moves"]) for value in offered) == [1] * 4
    assert ("hinted" in answer.text, "turned on" in answer.text, "empty pile" in answer.text) == (False, False, True)


def test_a_visitor_solves_it_and_keeps_the_result_on_taking_a_name(today):
    browser = Client()
    assert "went out first" in tap(browser, WRONG).text
    assert tap(browser, button="hint").select_one(".hinted")["data-card"] == "red-skip"
    assert tap(browser, *SOLUTION).select_one("[data-shares]")["data-shares"] == "UNO puzzle, March 4: 🟥🟩💡"
    assert not Attempt.objects.exists()
    browser.post("/games/with-friends/", {"name": "Vó Lia"})
    assert "1 day in a row" in browser.get("/").text
    assert str(Attempt.objects.get(user__username="Vó Lia")) == "🟥🟩💡"


def test_a_streak_counts_days_in_a_row_and_no_practice(ana, clock):
    for _ in range(3):
        solve(ana)
        clock.skip(DAY)
    set_puzzle()
    assert ana.get("/puzzles/today")["streak"] == 3
    clock.skip(DAY)
    assert ana.post(f"/puzzles/{set_puzzle(days_ago=1)}/moves", moves=SOLUTION)["result"]["solved"]
    solve(ana)
    assert ana.get("/puzzles/today")["streak"] == 1
    profile = ana.browser.get(f"/players/{User.named('Ana').pk}/").text
    assert ("Puzzles solved: 5" in profile, "Best streak: 3" in profile) == (True, True)
    assert ana.browser.get("/puzzles/").text.count("Solved at the first try") == 5


def test_a_puzzle_that_was_open_at_midnight_still_counts(ana, today, clock):
    clock.skip(15.2 * 3600)
    tap(ana.browser, *SOLUTION, day=today)
    assert Attempt.objects.get().on_the_day


def test_only_four_weeks_of_puzzles_are_made_on_demand(ana, clock):
    assert ana.request("GET", f"/puzzles/{puzzle_day() - timedelta(days=28)}").status_code == 404
    assert ana.get(f"/puzzles/{set_puzzle(days_ago=400)}")["position"] == LAYOUT
    assert ana.browser.get("/puzzles/2030-02-30/").status_code == 404


def test_a_group_sees_its_members_results_the_best_first(family, ana, bia, caio, zeca, today):
    ana.post(MOVES, moves=[WRONG])
    caio.post(MOVES, moves=[WRONG])
    for player in (ana, bia, zeca):
        solve(player)
    assert [(each["name"], each["tries"]) for each in caio.get(f"{family.path}/puzzle")] == [("Bia", 1), ("Ana", 2)]
    shown = BeautifulSoup(caio.browser.get(f"/groups/{family.id}/").text, "html.parser").select("#solvers li")
    assert [each.text.split() for each in shown] == [["Bia", "🟩"], ["Ana", "🟥🟩"]]


def test_attempts_are_in_the_download_and_the_admin_and_go_with_the_account(ana, mod, today):
    solve(ana)
    [attempt] = json.loads(b"".join(ana.browser.get("/settings/data.json")))["puzzles"]
    assert (attempt["day"], attempt["tries"]) == (today, 1)
    assert '<td class="field-solved">1</td>' in mod.browser.get("/admin/solo/puzzle/").text
    close_account(User.named("Ana"))
    assert not Attempt.objects.exists()
