import pytest

from tests.support.groups import Circle, enter, way_back_on


@pytest.fixture
def family(ana, bia, caio):
    """Ana organises it."""
    return Circle(ana, bia, caio)


@pytest.fixture
def vo(family):
    """The first browser of Vó Lia, who came in by the group's link. Her own way back is its `link`."""
    browser, page = enter(family.link, "Vó Lia")
    browser.link = way_back_on(page)
    return browser
