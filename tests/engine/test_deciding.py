"""Deciding needs no database, so none of these tests has one."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta

import pytest

from games.engine import rules
from games.engine.deciding import commands
from games.engine.deciding.changes import finish
from games.engine.deciding.state import GameRow, PlayerRow, State, UserRow
from games.engine.deciding.table import Table
from games.engine.deciding.timers import Timer, pending_timers
from games.engine.formats.records import Layout
from games.engine.formats.requests import SentMove, SentOrders
from games.engine.formats.table_settings import TableSettings
from games.engine.refusals import Refused

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)
PLAY = SentMove(do="play", card="red-1")


@pytest.fixture
def state():
    game = GameRow(settings=TableSettings(pace="days", slap_mode="window", rules={"cut": False}), created_at=NOW)
    players = [PlayerRow(seat=seat, user=UserRow(seat + 1)) for seat in range(2)]
    table = Table(State(game, players, None), NOW)
    hands = [["red-1", "red-2", "red-3"], ["red-4", "green-6"]]
    table.begin("00" * 32, 0, Layout(hands=hands, draw=[], discard=["red-5"], turn=0))
    return finish(table).after


def decided(state, command, seat, sent):
    table = Table(state, NOW)
    command(table, table.players[seat], sent)
    return finish(table)


def test_a_change_leaves_its_state_alone_and_is_the_same_each_time(state):
    before = deepcopy(state)
    assert decided(state, commands.move, 0, PLAY) == decided(state, commands.move, 0, PLAY)
    with pytest.raises(Refused):
        decided(state, commands.move, 1, PLAY)
    assert state == before


def test_a_change_holds_its_effects_and_what_is_due_next_as_data(state):
    change = decided(state, commands.move, 0, PLAY)
    assert [made.move for made in change.effects.moves] == [rules.Move("play", 0, "red-1")]
    assert change.lobby_news == {1: False, 2: True}
    forced = Timer(NOW + timedelta(seconds=1), "order", 1, rules.Move("play", 1, "red-4", uno=True))
    assert list(pending_timers(Table(change.after, NOW))) == [forced, Timer(NOW + timedelta(days=1), "clock")]
    assert change.after.game.deadline == forced.at


def test_the_version_follows_from_what_watchers_can_see(state):
    assert not decided(state, commands.set_orders, 0, SentOrders(cut=True)).is_news
    table = Table(state, NOW)
    table.game.notes.append({})
    assert finish(table).after.game.version == state.game.version + 1
    assert state.game.notes == []


def test_the_game_pauses_by_itself_once_everyone_is_away(state):
    table = Table(state, NOW)
    for player in table.players:
        player.away = True
    assert finish(table).after.snapshot.pause.by == "absence"
