import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.pages import DESKTOP, PHONE

WCAG_22_AA = {"runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}}

LOOKS = pytest.mark.parametrize(
    "look",
    [{"viewport": PHONE, "color_scheme": "light"}, {"viewport": DESKTOP, "color_scheme": "dark"}],
    ids=["light phone", "dark desktop"],
)


def check(page, **options):
    violations = Axe().run(page, options=WCAG_22_AA | options).response["violations"]
    assert not violations, [(page.url, found["id"], node["html"]) for found in violations for node in found["nodes"]]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
