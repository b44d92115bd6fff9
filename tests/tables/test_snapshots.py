import json

import pytest

from games.engine.refusals import Refused
from games.models import Game
from games.tables.writing.locking import locked

pytestmark = pytest.mark.django_db


@pytest.fixture
def stored(table, clock):
    table("red-1 red-2", "red-3 red-4")
    clock.run(12)
    return json.loads(Game.objects.get().snapshot)


def test_a_snapshot_with_no_format_is_of_the_first_and_keeps_its_clock(stored, clock, ana):
    assert stored.pop("format") == 1
    Game.objects.update(snapshot=json.dumps(stored))
    assert clock.until(ana.view()["turn_ends_at"]) == 18


@pytest.mark.breaks_a_game
def test_a_later_releases_snapshot_is_left_alone(stored, caplog):
    later = json.dumps({**stored, "format": 2, "clock": "in a new shape"})
    Game.objects.update(snapshot=later)
    with pytest.raises(Refused), locked(Game.objects.get().pk):
        pass
    assert Game.objects.get().snapshot == later
    assert "format is 2" in caplog.text
