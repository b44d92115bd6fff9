import re

import pytest
from playwright.sync_api import expect

from tests.support import rigging
from tests.support.axe import check
from tests.support.pages import DESKTOP, PHONE

pytestmark = pytest.mark.slow


def test_from_a_report_to_a_ban_while_the_offenders_table_is_open(deal, sit, visit, small_site, errors):
    ana, bia = deal("red-1 red-2", "red-3 red-4")
    [mod] = small_site.players("Mod")
    small_site.inside(rigging.make_moderator, mod.name)
    offender, victim = sit(ana, viewport=DESKTOP), sit(bia)
    offender.say("<img src=x> you are awful")

    victim.open_chat()
    with victim.page.expect_popup() as opened:
        victim.page.get_by_role("link", name=f"Report or block {ana.name}").click()
    opened.value.get_by_label("What happened?").fill("Insults")
    opened.value.get_by_role("button", name="Send to the moderators").click()
    expect(opened.value.get_by_role("status")).to_contain_text("Thank you")

    admin = visit("/admin/", mod, viewport=DESKTOP)
    admin.get_by_role("link", name="Open reports").click()
    admin.locator("#result_list tbody a").click()
    expect(admin.locator(".marked")).to_contain_text("<img src=x> you are awful")
    admin.locator(".marked a").click()
    admin.get_by_label("Reason:").fill("Abuse")
    admin.get_by_role("button", name="Hide the message").click()
    expect(victim["chat-lines"]).to_be_empty()
    admin.get_by_label("Reason:").fill("Last chance")
    offender.page.set_viewport_size(PHONE)
    offender.open_chat()
    admin.get_by_role("button", name="Warn").click()
    expect(offender["banners"].get_by_text("Last chance")).to_be_visible()

    admin.goto("/admin/games/report/?status__exact=open")
    admin.locator("#result_list tbody a").click()
    admin.get_by_label("Reason:").fill("Abuse")
    admin.get_by_role("button", name="Ban").click()
    expect(offender.page.get_by_role("link", name="Log in")).to_be_visible()
    expect(offender.page.get_by_role("alert")).to_have_text(re.compile(r"This account is banned until .* Abuse"))
    victim.expect_logged(f"A moderator banned {ana.name}.")
    victim.expect_logged(f"{ana.name} played a red")  # the stand-in
    victim.page.goto("/")
    expect(victim.page.locator(".banner")).to_contain_text("has acted on your report")


def test_a_name_that_is_taken_away_leaves_the_open_chat(deal, sit, small_site):
    ana, bia = deal("red-1 red-2", "red-3 red-4")
    [mod] = small_site.players("Mod")
    ana.post("chat", text="oi")
    table = sit(bia, viewport=DESKTOP)
    expect(table["chat-lines"]).to_contain_text(f"{ana.name} oi")
    small_site.inside(rigging.admin_post, mod.name, "moderate", ana.name, action="new_name", reason="Rude", hours=0)
    ana.play("red-1")  # since that process cannot push
    expect(table["chat-lines"].locator("li b")).to_have_text([re.compile(r"^Player \d+$")])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_admin_reads_on_a_small_phone(small_site, visit, scheme):
    mod, offender = small_site.players("Mod", "W" * 14)
    small_site.table([offender], "red-1 red-2", "red-3 red-4")
    small_site.inside(rigging.make_moderator, mod.name)
    small_site.inside(rigging.ban, offender.name, mod.name)
    page = visit("/admin/games/auditentry/", mod, viewport={"width": 320, "height": 640}, color_scheme=scheme)
    row = page.locator("#result_list tbody tr").first
    expect(row.locator(".field-group_id")).to_be_hidden()
    assert "Moderator" in row.locator(".field-moderator").evaluate("cell => getComputedStyle(cell, '::before').content")
    check(page)
    page.goto(f"/admin/accounts/user/?q={offender.name}")
    page.get_by_role("link", name=offender.name).click()
    expect(page.get_by_text("What moderators have done")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
