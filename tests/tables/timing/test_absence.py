import pytest

from games.models import LoggedMove
from games.tables.event_feed import log_text_since
from games.tables.writing.locking import locked
from tests.support.players import cards

pytestmark = pytest.mark.django_db

HANDS = ("red-1 red-2 red-3 red-4", "red-6 red-6 red-8 red-8 red-1 red-2")


def away(view):
    return [player["away"] for player in view["players"]]


@pytest.fixture
def ana_is_away(table, clock, ana, bia):
    table(*HANDS, cut_seconds=0, abandon_seconds=1000)
    clock.run(30)
    assert away(bia.play("red-6")) == [False, False]
    clock.run(30)
    assert away(bia.view()) == [True, False]


def test_a_move_of_ones_own_breaks_the_run_of_time_outs(table, clock, ana, bia):
    table(*HANDS, cut_seconds=0)
    clock.run(30)
    bia.play("red-6")
    ana.play("red-1")
    bia.play("red-8")
    clock.run(30)
    assert away(bia.view()) == [False, False]


def test_a_bot_stands_in_visibly(ana_is_away, clock, bia):
    bia.play("red-8")
    clock.run(3)
    view = bia.view()
    assert view["turn"] == 1
    assert view["players"][0]["bot"] is False
    assert view["notes"][-1]["kind"] == "away"
    assert LoggedMove.objects.last().body["do"] == "play"


@pytest.mark.parametrize(
    "act", [lambda ana: ana.post("back"), lambda ana: ana.post("chat", text="oi"), lambda ana: ana.play("red-1")]
)
def test_saying_so_chatting_or_moving_brings_a_player_back(ana_is_away, clock, ana, bia, act):
    bia.play("red-8")
    assert away(act(ana)) == [False, False]
    moves = LoggedMove.objects.count()
    clock.run(29)
    assert LoggedMove.objects.count() == moves


def test_a_refused_move_brings_nobody_back(ana_is_away, ana):
    assert ana.refused("draw") == "not_your_turn"
    assert away(ana.view()) == [True, False]


def test_when_all_are_away_the_game_waits_for_one_to_return(ana_is_away, clock, ana, bia):
    clock.run(64)
    paused = bia.view()
    assert paused["status"] == "paused"
    assert paused["paused_by"] == "absence"
    assert paused["turn_ends_at"] is None
    clock.run(900)
    assert cards(bia.view()) == cards(paused)
    view = ana.post("back")
    assert view["status"] == "playing"
    assert away(view) == [False, True]
    assert clock.until(view["turn_ends_at"]) == 30


def test_then_it_is_abandoned_with_no_winner(ana_is_away, clock, ana):
    clock.run(64 + 1000)
    view = ana.view()
    assert view["status"] == "abandoned"
    assert view["winner"] is None
    assert view["legal"] == []
    assert ana.get("record")["seed"] == view["seed"]
    assert ana.post("back")["status"] == "abandoned"


def test_the_last_person_present_resigning_pauses_the_game(table, clock, ana, bia):
    table(*HANDS, "red-4 red-3 yellow-3 yellow-4 yellow-6", people=2, cut_seconds=0, rules={"cut": False})
    clock.run(30)
    bia.play("red-6")
    clock.run(33)
    assert away(bia.view())[0]
    assert bia.move("resign")["status"] == "paused"


def test_a_stand_ins_moves_are_called_its_own_and_the_players_theirs(table, clock, ana, bia):
    game_id = table("red-1 green-2 green-3", "red-3 red-4", cut_seconds=0)
    with locked(game_id) as locked_table:
        locked_table.players[0].away = True
    clock.run(2)
    ana.post("back")
    bia.play("red-3")
    ana.play("green-3")

    def told(player):
        return [line for entry in log_text_since(player.view(), 0, 99) for line in entry["lines"] if "played" in line]

    assert told(ana) == ["The bot standing in for you played a red 1.", "Bia played a red 3.", "You played a green 3."]
    assert told(bia)[0] == "The bot standing in for Ana played a red 1."
