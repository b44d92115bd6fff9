import json

import pytest
from playwright.sync_api import expect

from tests.support.pages import DESKTOP, PHONE

pytestmark = pytest.mark.slow


def test_the_interactive_docs_make_a_call_and_load_nothing_from_another_host(visit, small_site):
    (ana,) = small_site.players("Ana")
    asked = []
    page = visit("/settings/tokens/", ana, lambda page: page.on("request", asked.append), viewport=DESKTOP)
    page.get_by_role("link", name="Try the API").click()
    page.get_by_role("button", name="Authorize").click()
    page.get_by_label("auth-bearer-value").fill(ana.token)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    page.locator('[data-path="/api/v1/me"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(f'"name": "{ana.name}"')
    assert all(request.url.startswith((small_site.url, "data:")) for request in asked)


def test_the_examples_work_as_they_are_filled_in_and_again(visit, small_site):
    ana, _ = players = small_site.players("Ana", "Bia")
    small_site.table(players, "green-1 green-2", "green-3 green-4", turn_seconds=600)
    page = visit("/api/v1/docs", viewport=DESKTOP)
    for call, path, times in [("move", "moves", 1), ("say", "chat", 2), ("open_table", "/games", 2)]:
        part = page.locator(f'[id$="-{call}"].opblock')
        part.locator(".opblock-summary-control").click()
        part.get_by_role("button", name="Try it out").click()
        body = json.loads(part.locator("textarea").input_value())
        answers = [ana.post(path, **body) for _ in range(times)]
        assert len({(view["id"], view["version"]) for view in answers}) == times


def test_they_fit_a_phone(visit):
    page = visit("/api/v1/docs", viewport=PHONE, is_mobile=True)
    expect(page.get_by_role("button", name="Authorize", exact=True)).to_be_visible()
    assert page.evaluate("innerWidth") == PHONE["width"]
