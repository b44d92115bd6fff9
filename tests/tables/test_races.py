"""Real threads on real connections. `make test` runs these on PostgreSQL, and `make test-slow` on SQLite."""

import time

import pytest

from games.engine import rules
from games.models import LoggedMove, Player
from games.tables.tasks import meet_deadline
from tests.support.players import cards
from tests.support.services import race

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _slow_rules(monkeypatch):
    """Holds each racer between its read and its write, so that without the lock both would always land."""
    apply = rules.apply
    monkeypatch.setattr(rules, "apply", lambda *arguments: time.sleep(0.1) or apply(*arguments))


def posting(player, path="moves", **body):
    return lambda: player.request("POST", path, body).json().get("error", "landed")


def test_of_a_cut_and_a_play_exactly_one_lands(table, ana, bia, caio):
    table("red-1 red-2 red-3", "red-4 red-6 red-8", "red-1 green-3 green-4", cut_seconds=0)
    ana.play("red-1")
    play, cut = race(posting(bia, do="play", card="red-4"), posting(caio, do="cut", card="red-1"))
    assert (play, cut, cards(ana.view())) in [
        ("landed", "not_identical", [2, 2, 3]),
        ("not_your_turn", "landed", [2, 3, 2]),
    ]


def test_of_two_cuts_exactly_one_lands(table, ana, bia, caio):
    table("red-1 red-2 red-3", "red-1 red-6 red-8", "red-1 green-3 green-4", rules={"decks": 2})
    cut = {"do": "cut", "card": "red-1", "seen": ana.play("red-1")["version"]}
    assert sorted(race(posting(bia, **cut), posting(caio, **cut))) == ["landed", "stale"]
    assert sorted(cards(ana.view())) == [2, 2, 3]


def test_one_move_sent_twice_at_once_is_applied_once(table, ana):
    table("red-1 red-1 red-3", "red-4 red-6")
    assert race(*[posting(ana, do="play", card="red-1", id="x")] * 2) == ["landed", "landed"]
    assert LoggedMove.objects.count() == 1


def test_two_workers_time_a_turn_out_once(table, clock):
    game_id = table("red-1 red-2", "red-4 red-6")
    clock.skip(30)
    race(*[lambda: meet_deadline(game_id)] * 2)
    assert LoggedMove.objects.count() == 1


def test_the_last_seat_goes_to_one(ana, bia, caio):
    bia.game_id = caio.game_id = ana.open_table(seats=2)["id"]
    assert sorted(race(posting(bia, "join"), posting(caio, "join"))) == ["landed", "table_full"]
    assert Player.objects.count() == 2
