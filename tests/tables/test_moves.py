import hashlib

import pytest

from games.engine.formats.records import Record
from games.engine.formats.snapshots import Snapshot
from games.models import Game, LoggedMove
from tests.support.players import cards

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-9 wild", "red-1 red-3 green-1 wild", "red-4 yellow-1 yellow-2")


@pytest.fixture
def dealt(table):
    table(*HANDS, cut_seconds=0)


def test_a_refusal_says_why_and_changes_nothing(dealt, ana, bia):
    ana.play("wild", color="red")
    before = bia.view()
    answer = bia.request("POST", "moves", {"do": "play", "card": "wild", "color": "blue"})
    assert answer.status_code == 409
    assert answer.json() == {"error": "black_on_black", "message": "A black card cannot go on a black card."}
    assert bia.view() == before
    assert LoggedMove.objects.count() == 1


def test_legal_has_one_move_for_each_colour_count_and_swap(table, ana):
    table("red-0 red-3 red-3 green-1 wild", "green-2 green-3")
    view = ana.view()
    assert view["legal"] == [
        {"do": "play", "card": "red-0"},
        {"do": "play", "card": "red-0", "swap": 1},
        {"do": "play", "card": "red-3"},
        {"do": "play", "card": "red-3", "count": 2},
        *({"do": "play", "card": "wild", "color": color} for color in ("red", "yellow", "green", "blue")),
    ]
    assert view["why_not"] == {"green-1": "no_match"}


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"do": "timeout"},
        {"do": "close"},
        {"do": "talk"},
        {"do": "play"},
        {"do": "play", "card": "red-11"},
        {"do": "play", "card": ["red-1"]},
        {"do": "play", "card": "wild", "color": "black"},
        {"do": "play", "card": "red-1", "count": "2"},
        {"do": "play", "card": "red-1", "id": "x" * 65},
        {"do": "play", "card": "red-1", "id": "a\0"},
        {"do": "play", "card": "red-1", "id": "\ud800"},
        {"do": "play", "card": "\ud800"},
        {"do": "slap", "ms": -1},
        {"do": "catch"},
        [],
    ],
    ids=ascii,
)
def test_a_malformed_move_is_refused(dealt, ana, move):
    answer = ana.request("POST", "moves", move)
    assert answer.status_code == 422
    assert answer.json()["error"] == "malformed"
    assert LoggedMove.objects.count() == 0


def test_nobody_moves_for_another_seat(dealt, bia, zeca):
    assert bia.refusal("moves", do="play", card="red-1", seat=0) == (422, "malformed")
    assert zeca.refusal("moves", do="resign") == (403, "not_seated")


def test_a_move_sent_again_is_applied_once(dealt, ana, bia):
    seen = ana.view()["version"]
    ana.play("red-1", id="a", seen=seen)
    latest = bia.play("red-3", id="a")
    again = ana.play("red-1", id="a", seen=seen)
    assert (again["version"], cards(again)) == (latest["version"], [3, 3, 3])


def test_a_refusal_does_not_use_up_an_id(dealt, ana):
    assert ana.refused("draw", id="a") == "must_play"
    assert ana.play("red-1", id="a")["top"] == "red-1"


def test_the_winning_move_can_be_sent_again(table, ana):
    table("red-1", "green-1 green-2")
    assert ana.play("red-1", id="last")["winner"] == ana.play("red-1", id="last")["winner"] == 0
    assert ana.refused("draw") == "game_over"


def test_a_play_is_stale_once_a_card_has_landed_and_says_who_was_first(table, ana, bia, caio):
    table("red-1 red-2 red-3", "red-4 red-6", "red-1 green-1 green-2", cut_seconds=0)
    seen = ana.play("red-1")["version"]
    bia.play("red-4", seen=seen)
    answer = caio.request("POST", "moves", {"do": "cut", "card": "red-1", "seen": seen})
    assert answer.json() == {"error": "stale", "message": "Too late: Bia was first."}


def test_a_play_is_stale_once_the_turn_has_moved(dealt, clock, bia):
    seen = bia.view()["version"]
    clock.run(30)
    assert bia.refused("play", card="red-3", seen=seen) == "stale"


def test_chat_and_calls_make_nothing_stale(table, ana, bia):
    table("red-1 red-2", "red-3 red-4 red-6", cut_seconds=0)
    seen = ana.play("red-1")["version"]
    ana.move("uno")
    ana.post("chat", text="ha")
    assert bia.play("red-3", seen=seen)["top"] == "red-3"


def test_a_slap_is_stale_only_if_older_than_the_nine(dealt, ana, bia):
    nine = ana.play("red-9")["version"]
    ana.move("slap")
    assert bia.refused("slap", seen=nine - 1) == "stale"
    assert bia.move("slap", seen=nine)["players"][1]["slapped"]


def test_staleness_comes_before_the_clock_and_the_clock_before_the_rules(table, clock, ana, bia):
    table(*HANDS)
    seen = ana.play("red-2")["version"]
    assert bia.refused("play", card="green-1", seen=seen - 1) == "stale"
    assert bia.refused("play", card="green-1", seen=seen) == "cut_window"
    clock.run(1.5)
    assert bia.refused("play", card="green-1", seen=seen) == "no_match"


def test_a_whole_game_exports_a_record_that_replays_to_its_end(clock, ana, bia, zeca):
    zeca.game_id = ana.open_table(bia, rules={"decks": 2})["id"]
    ana.post("bots")
    view = ana.post("start")
    assert view["seed"] is None
    assert ana.request("GET", "record").status_code == 403
    while view["status"] == "playing":
        for player in (ana, bia):
            if legal := player.view()["legal"]:
                player.post("moves", **legal[0])
        clock.run(1.5)
        view = ana.view()

    record = zeca.get("record")
    replay = Record.model_validate(record).replay()
    assert replay.position == Snapshot.from_json(Game.objects.get().snapshot).position
    assert replay.position.winner == view["winner"]
    assert record["rules"] == {"decks": 2}
    assert hashlib.sha256(bytes.fromhex(record["seed"])).hexdigest() == view["seed_hash"]
    assert all("at" in move for move in record["moves"])
    assert view["turn"] is None
    assert view["turn_ends_at"] is None
    assert view["window"] is None
    assert view["legal"] == []


def test_an_id_counts_only_in_its_game(table, ana):
    for _ in range(2):
        table("red-1 red-2", "red-3 red-4")
        assert ana.play("red-1", id="i" * 64)["top"] == "red-1"


def test_a_drawn_card_is_shown_to_its_player_alone(table, ana, bia, zeca):
    table("green-1 green-2", "red-3 red-4", draw="red-8")
    assert ana.move("draw")["drawn"] == "red-8"
    assert bia.view()["drawn"] is None
    watching = zeca.view()
    assert [watching[key] for key in ("seat", "hand", "drawn", "legal", "soon")] == [None, [], None, [], []]
    assert (watching["invite"], watching["orders"]) == (None, None)


def test_a_move_sent_again_is_not_applied_even_if_it_would_be_legal_again(table, ana, bia):
    table("green-1 green-2", "green-3 green-4")
    ana.move("draw", id="a")
    version = bia.move("draw")["version"]
    again = ana.move("draw", id="a")
    assert again["version"] == version
    assert again["turn"] == 0
    assert len(again["hand"]) == 3
