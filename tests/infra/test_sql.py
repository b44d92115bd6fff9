"""Statements that skip the ORM's work give what the ORM would."""

from datetime import timedelta

import pytest
from django.forms import model_to_dict

from games.accounts.models import User
from games.infra.sql import Columns, built_once
from games.models import Game
from games.tables import store

pytestmark = pytest.mark.django_db


def test_columns_are_read_as_their_fields_would(table, ana):
    game_id = table("red-1 red-2 red-3", "red-4 red-6", "green-1 green-2", people=2, pace="days", series={"wins": 2})
    ana.post("plan", moves=[{"card": "red-2"}])
    stored, [read] = Game.objects.get(), Columns(Game, "g").in_bulk([game_id, 10**30]).values()
    assert (model_to_dict(read), read.as_row()) == (model_to_dict(stored), stored.as_row())
    players = [player.as_row() for player in stored.players.all()]
    assert store.read_players(game_id) == store.read_for_a_list([game_id])[game_id].seated == players
    assert store.read_seats([game_id]) == {game_id: (players, store.read_games([game_id])[0][1])}


def test_a_query_is_built_once_for_each_shape_and_run_with_each_calls_values(ana, bia, clock):
    built = []

    @built_once
    def joined_before(but, at, *, order):
        built.append(order)
        return User.objects.exclude(pk=but).filter(date_joined__lt=at).order_by(order).values_list("username")

    later, anas_id = clock.now() + timedelta(seconds=1), User.named("Ana").pk
    assert joined_before(0, later, order="pk") == [("Ana",), ("Bia",)]
    assert joined_before(anas_id, later, order="pk") == [("Bia",)]
    assert joined_before(0, clock.now(), order="pk") == []
    assert joined_before(0, later, order="-pk") == [("Bia",), ("Ana",)]
    assert built == ["pk", "-pk"]
