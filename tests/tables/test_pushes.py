import asyncio

import pytest
from channels.layers import get_channel_layer
from django.db import transaction

from games.tables import pushes

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def heard(table):
    """The versions pushed to a watcher of a fresh table since the last call."""
    game_id = table("red-1 red-2 red-3", "red-4 red-6")
    layer = get_channel_layer()
    with asyncio.Runner() as loop:
        channel = loop.run(layer.new_channel())
        loop.run(layer.group_add(pushes.spectators_group(game_id), channel))

        def versions():
            loop.run(layer.send(channel, {"type": "end"}))
            messages = iter(lambda: loop.run(layer.receive(channel)), {"type": "end"})
            return [message["common"]["version"] for message in messages]

        yield versions
        loop.run(layer.group_discard(pushes.spectators_group(game_id), channel))


def test_nothing_is_announced_before_it_is_committed(heard, ana):
    with transaction.atomic():
        version = ana.play("red-1")["version"]
        assert heard() == []
    assert heard() == [version]


def test_a_refused_move_announces_only_the_deadline_that_it_found(heard, clock, ana):
    assert ana.refused("draw") == "must_play"
    assert heard() == []
    clock.skip(30)
    assert ana.refused("draw") == "not_your_turn"
    assert heard() == [ana.view()["version"]]
