"""What a browser asks the server for when it comes back, and after an upgrade."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.pages import TablePage
from tests.support.services import free_port, is_listening, wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow


def test_a_second_visit_to_a_table_asks_only_for_the_page(tmp_path, visit):
    with Site(tmp_path, PYTHONUNBUFFERED="1") as site:
        assert site.command("migrate").returncode == 0
        port = free_port()
        site.start("uvicorn", "unosite.asgi:application", "--port", str(port))  # which logs each request
        wait_for(lambda: is_listening(port), 60)
        site.urls.append(f"http://127.0.0.1:{port}")
        ana, bia = site.players("Ana", "Bia")
        path = f"/games/{site.table([ana, bia], 'red-1 red-2', 'red-3 red-4', turn_seconds=600)}/"
        page = visit("about:blank", ana)  # a cookie holds for every port

        def requests_of_a_visit():
            start = len(site.log)
            page.goto(site.url + path, wait_until="networkidle")
            expect(TablePage(page).online().card("red-1")).to_be_visible()
            page.goto("about:blank")
            return re.findall(r'"GET (\S+)', site.log[start:])

        first = requests_of_a_visit()
        assert {"catalog.js", "cards.svg", "hand.js", "felt.css"} <= {address.split("/")[-1] for address in first}
        assert requests_of_a_visit() == [path]


def test_processes_with_different_data_folders_agree_on_the_addresses(tmp_path, small_site):
    with Site(tmp_path) as other:
        other.serve()
        pages = [httpx.get(f"{site.url}/rules/", trust_env=False).text for site in (small_site, other)]
    ours, theirs = (set(re.findall(r"/static/[0-9a-f]{12}/", page)) for page in pages)
    assert len(ours) == 1
    assert ours == theirs


def test_a_page_from_before_an_upgrade_reloads_instead_of_taking_in_a_newer_one(small_site, sit):
    def as_after_an_upgrade(route):
        if "x-redraw" not in route.request.headers:
            return route.continue_()
        return route.fulfill(body=re.sub(r"/static/\w{12}/", "/static/0123456789ab/", route.fetch().text()))

    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia)
    room = sit(ana, before=lambda page: page.route("**/games/*/", as_after_an_upgrade))
    with room.page.expect_event("load"):
        bia.post("leave")
    expect(room.online()["seats"]).not_to_contain_text(bia.name)
