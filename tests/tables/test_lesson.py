import pytest

from games.history.tasks import rebuild
from games.models import Game, Result, Standing
from games.site.tasks import prune
from tests.support.groups import enter
from tests.support.players import cards

pytestmark = pytest.mark.django_db


def begin(learner):
    view = learner.post("/lesson")
    learner.game_id = view["id"]
    return view


def go_on(learner, clock, *, until="done", dawdle=0, calls=True):
    """Does what is offered. Returns the topics on the way."""
    topics = []
    while (view := learner.view())["lesson"] != until:
        if view["lesson"] == "watch":
            assert view["legal"] == []
            clock.run_to(Game.objects.get(pk=learner.game_id).deadline.isoformat())
            continue
        clock.run(dawdle)
        [move] = learner.view()["legal"]
        topics.append(view["lesson"])
        learner.post("moves", **move, uno=calls and view["lesson"] == "uno")
    return topics


def test_it_teaches_each_rule_and_the_learner_wins_after_twenty_seconds_of_bots(ana, clock):
    began = clock.now()
    begin(ana)
    assert go_on(ana, clock) == ["nine", "slap", "cut", "stack", "silence", "swap", "uno", "win"]
    assert ana.view()["winner"] == 0
    assert (clock.now() - began).total_seconds() < 20


def test_it_waits_an_hour_at_every_step_and_the_learner_still_wins_the_slap(ana, clock):
    begin(ana)
    assert go_on(ana, clock, dawdle=3600, calls=False)[-3:] == ["uno", "call", "win"]
    events = [event for move in ana.get("events")["moves"] for event in move["events"]]
    assert [event["seat"] for event in events if event["kind"] == "slap_lost"] == [1]
    assert ana.view()["winner"] == 0


def test_it_leaves_no_result_and_is_in_no_list(ana, clock):
    begin(ana)
    assert ana.get("/me")["awaited_in"] == []
    assert ana.get("/games")["items"] == []
    assert ana.get("/lobby")["playing"] == 0
    go_on(ana, clock)
    clock.run(5)
    rebuild()
    assert not Result.objects.exists()
    assert not Standing.objects.exists()
    assert ana.refusal("rematch") == (409, "lesson")
    clock.run(25 * 3600)
    prune()
    assert not Game.objects.exists()


def test_a_move_off_the_script_or_a_word_under_the_7_is_handed_back(ana, clock):
    begin(ana)
    assert ana.refused("play", card="red-3") == "lesson"
    go_on(ana, clock, until="silence")
    before = cards(ana.view())
    answer = ana.request("POST", "chat", {"phrase": "wow"})
    assert "would have cost you a card" in answer.json()["message"]
    assert cards(ana.view()) == before


def test_asking_again_takes_it_up_and_one_that_is_left_ends(ana, clock):
    first = begin(ana)["id"]
    assert begin(ana)["id"] == first
    clock.run(2 * 3600 + 1)
    assert ana.view()["status"] == "abandoned"
    assert begin(ana)["id"] != first


@pytest.mark.parametrize("topic", ["nine", "slap", "stack"])
def test_resigning_ends_it_at_once(ana, clock, topic):
    begin(ana)
    go_on(ana, clock, until=topic)
    assert ana.move("resign")["status"] == "finished"
    clock.run(5)
    assert not Result.objects.exists()


def test_a_visitor_is_in_it_with_a_name_and_one_tap(person):
    _, page = enter("/games/lesson/", "Vó Lia")
    assert page.context["boot"]["view"]["lesson"] == "nine"


def test_it_offers_no_pause_and_no_clock(ana):
    view = ana.post("/lesson")
    assert (view["pauses_left"], view["turn_ends_at"]) == (0, None)
