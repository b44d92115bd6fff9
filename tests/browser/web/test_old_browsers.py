import pytest
from playwright.sync_api import expect

from tests.support.pages import LARGE_PHONE

pytestmark = pytest.mark.slow


HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")


def without(*features):
    """Serves the styles as a browser reads them that does not know those units or selectors."""

    def rewrite(route):
        styles = route.fetch().text()
        for feature in features:
            styles = styles.replace(feature, f"{feature}x" if feature.isalpha() else ":unknown(")
        route.fulfill(content_type="text/css", body=styles)

    return lambda page: page.route("**/*.css", rewrite)


def test_the_piles_and_the_hand_have_a_size_without_the_newer_units(deal, sit):
    ana, _ = deal(*HANDS)
    table = sit(ana, viewport=LARGE_PHONE, before=without("cqw", "cqh", "dvh"))
    assert table["table"].bounding_box()["height"] == LARGE_PHONE["height"]
    for part in ("#deck", "#discard", "#hand .card", ".avatar"):
        assert 30 < table.page.locator(part).first.bounding_box()["width"] < 100, part
    expect(table.page.locator(".old-browser")).to_be_hidden()


def test_a_browser_that_is_too_old_is_told_so(visit):
    expect(visit("/", before=without(":has(")).locator(".old-browser")).to_contain_text("iOS 15.4, Chrome 105")
