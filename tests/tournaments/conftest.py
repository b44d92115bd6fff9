import pytest

from games.tournaments.tasks import tend_tournaments
from tests.support.tournaments import Cup


@pytest.fixture
def cup(person, ana):
    """Checks in Ana, who organises, and that many people in all."""

    def open_for(count, **body):
        return Cup(ana, *(person(f"P{number}") for number in range(1, count)), **body)

    return open_for


@pytest.fixture
def tend(clock):
    """Time passes, with a worker that also tends the tournaments."""

    def run(seconds=0):
        clock.run(seconds)
        tend_tournaments()
        clock.run(0)

    return run
