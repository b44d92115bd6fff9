from playwright.sync_api import expect

from tests.support.pages import DESKTOP


def test_the_interactive_docs_make_a_call_and_load_nothing_from_another_host(visit, small_site):
    (ana,) = small_site.players("Ana")
    asked = []
    page = visit("/settings/tokens/", ana, lambda page: page.on("request", asked.append), viewport=DESKTOP)
    page.get_by_role("link", name="Try the API").click()
    page.get_by_role("button", name="Authorize").click()
    page.get_by_label("auth-bearer-value").fill(ana.token)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close").last.click()
    page.locator('[data-path="/api/v1/me"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(f'"name": "{ana.name}"')
    assert all(request.url.startswith((small_site.url, "data:")) for request in asked)
