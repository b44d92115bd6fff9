"""Prepared statements must give and store exactly what the ORM would."""

from datetime import timedelta

import pytest

from games.models import Game, Player
from games.reads.access import game_and_players
from unosite import prepared
from unosite.prepared import FIRST, SECOND, Select

pytestmark = pytest.mark.django_db


def values(row):
    return {name: getattr(row, name) for name in prepared.columns(type(row))}


def test_rows_are_read_as_the_orm_reads_them(table, ana):
    game_id = table("red-1 red-2", "red-3 red-4", "red-6 red-8", people=2, pace="days", public=False)
    game, players = game_and_players(game_id, lock=False)
    assert values(game) == values(Game.objects.get())
    assert list(map(values, players)) == list(map(values, Player.objects.all()))
    assert values(players[1].user) == values(Player.objects.get(seat=1).user)


def test_values_take_their_own_places(table, clock):
    game_id = table("red-1 red-2", "red-3 red-4")
    due = Select(lambda: Game.objects.filter(deadline__lte=SECOND, pace="live", pk=FIRST).values_list("pk"))
    assert due(game_id, clock.now() + timedelta(seconds=30)) == [[game_id]]
    assert due(game_id, clock.now() + timedelta(seconds=29.999)) == due(10**30, clock.now()) == []


def test_an_update_writes_only_the_named_columns_of_its_own_row(table, clock):
    games = [Game.objects.get(pk=table("red-1 red-2", "red-3 red-4")) for _ in range(2)]
    games[0].notes, games[0].ended_at, games[0].seats = ["100% d'água"], clock.now(), 9
    prepared.update(games[0], {"notes", "ended_at"})
    assert list(Game.objects.order_by("pk").values_list("notes", "ended_at", "seats")) == [
        (["100% d'água"], clock.now(), 2),
        ([], None, 2),
    ]
