"""What a form has accepted can be saved again, and a field states its limit and cuts nothing."""

import re
from urllib.parse import urlencode

import httpx
import pytest
from bs4 import BeautifulSoup

from games.accounts.models import User
from games.models import Report
from tests.support import rigging
from tests.support.groups import Circle, enter


def fields_of(html, selector):
    """As a browser would send the form untouched."""
    form, sent = BeautifulSoup(html, "html.parser").select_one(selector), {}
    for field in form.select("input[name], textarea[name], select[name]"):
        if field.name == "textarea":
            sent[field["name"]] = field.text.removeprefix("\n").replace("\n", "\r\n")
        elif field.name == "select":
            sent[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field["type"] not in ("checkbox", "radio", "submit") or field.has_attr("checked"):
            sent[field["name"]] = field.get("value", "on" if field["type"] == "checkbox" else "")
    return sent


@pytest.mark.django_db
def test_every_limit_is_stated_and_none_cuts(client, ana, mod):
    rigging.set_user("Mod", is_superuser=True)
    group, table = Circle(ana), ana.open_table()["id"]
    pages = {
        client: {"/": 20, "/accounts/signup/": 20, group.link: 20},
        ana.browser: {"/games/new/": 60, "/groups/new/": 60, f"{group.path}/settings/": 60, "/settings/name/": 20},
        mod.browser: {f"/games/{table}/report/": 1000, f"/admin/games/game/{table}/change/": 1000},
    }
    pages[mod.browser] |= {"/settings/tokens/": 60, "/admin/site/thissite/": 15000}
    for browser, limits in pages.items():
        for path, most in limits.items():
            page = browser.get(path).text
            assert f"Up to {most} characters." in page, path
            assert not re.search(r"\smaxlength=", page), path
    assert not re.search(r"\smaxlength=", ana.browser.get(f"/games/{table}/").text)


@pytest.mark.django_db
def test_a_line_break_counts_once(table, ana):
    table("red-1", "red-2")
    ana.press("report", reason="\r\n".join("a" * 500))
    assert len(Report.objects.get().reason) == 999


def test_the_longest_site_settings_can_be_saved_again(small_site):
    [host] = small_site.players("Host")
    small_site.inside(rigging.set_user, host.name, is_staff=True, is_superuser=True)
    longest = {"privacy_text": "😀" * 10_000, "house_rules": "çã\r\n" * 3333}
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    with httpx.Client(base_url=small_site.url, cookies={"sessionid": host.cookie}, trust_env=False) as browser:
        for changes in (longest, {}, dict.fromkeys(longest, "")):
            form = fields_of(browser.get("/admin/site/thissite/").text, "#thissite_form") | changes
            assert browser.post("/admin/site/thissite/", content=urlencode(form), headers=headers).status_code == 302
        assert browser.post("/settings/", content=b" " * 70_000).status_code == 413
    assert host.request("POST", "/games", b" " * 70_000).json()["error"] == "too_large"


@pytest.mark.django_db
def test_a_groups_settings_can_be_saved_from_where_its_last_day_is_over(ana, bia):
    rigging.set_user("Ana", time_zone="America/Sao_Paulo")
    rigging.set_user("Bia", time_zone="Pacific/Auckland")
    group = Circle(ana, bia)
    group.post("members", name="Bia", organiser=True)
    ends_at = group.post("settings", season_ends_at="2030-03-05T00:00-03:00")["season"]["ends_at"]
    form = fields_of(group.page("settings/", by=bia).text, "form:has(.table-fields)")
    assert bia.browser.post(f"{group.path}/settings/", form).status_code == 302
    assert group.read()["season"]["ends_at"] == ends_at


@pytest.mark.django_db
def test_someone_with_only_a_name_who_inherits_a_named_table_can_save_its_settings(ana):
    table = ana.open_table(name="Domingo")
    heir, _ = enter(f"/join/{table['invite']}/", "Vó Lia")
    ana.post("leave")
    page = f"/games/{table['id']}/settings/"
    assert heir.post(page, fields_of(heir.get(page).text, "form:has(.table-fields)") | {"seats": 6}).status_code == 302
    assert User.named("Vó Lia").seats.get().game.name == "Domingo"
