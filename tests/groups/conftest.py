import pytest

from tests.support.groups import Circle


@pytest.fixture
def family(ana, bia, caio):
    """Ana organises it."""
    return Circle(ana, bia, caio)
