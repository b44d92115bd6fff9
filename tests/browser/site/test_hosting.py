import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support import axe
from tests.support.mail import MailServer
from tests.support.pages import TablePage
from tests.support.services import wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow


@pytest.fixture
def mail_server():
    server = MailServer()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def small_site(tmp_path, mail_server):
    """At its first start."""
    with Site(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}") as site:
        site.serve()
        yield site
    assert "Traceback" not in site.log, site.log


@pytest.fixture
def admin(small_site, visit):
    """The host's phone, once they have followed the link that the server printed."""
    page = visit(wait_for(lambda: re.search(r"http://\S+/first-start/\S+", small_site.log))[0])
    page.get_by_label("Your name").fill("Dona Inês")
    for field in page.get_by_label("Password").all():
        field.fill("tapa no monte")
    page.get_by_role("button", name="Make the account").click()
    expect(page.get_by_role("heading", name="This site")).to_be_visible()
    return page


def send_a_test(admin):
    admin.get_by_label("Send the test to").fill("ines@example.org")
    admin.get_by_role("button", name="Send a test email").click()


def fits_the_phone(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_first_start_to_a_schools_own_site(admin, small_site, mail_server, visit, sit):
    ana, bia = small_site.players("Ana", "Bia")
    small_site.table([ana, bia], "red-1 red-2", "red-3 red-4", turn_seconds=600)
    at_the_table = sit(ana)
    at_the_table.open_chat()
    expect(at_the_table["chat-text"]).to_be_visible()

    admin.get_by_label("The site’s name").fill("Escola Sol")
    admin.get_by_label("Anyone can sign up").uncheck()
    admin.get_by_label("Chat:").select_option("phrases")
    expect(admin.get_by_role("button", name="Send a test email")).to_be_disabled()  # which would lose all that
    admin.get_by_role("button", name="Save").click()
    expect(admin.get_by_text("Saved.")).to_be_visible()
    assert fits_the_phone(admin)
    expect(at_the_table["chat-text"]).to_be_hidden()
    assert ana.refusal("chat", text="oi") == (409, "phrases_only")

    send_a_test(admin)
    expect(admin.get_by_text("The test was sent.")).to_be_visible()
    assert [mail["Subject"] for mail in mail_server.messages] == ["[Escola Sol] A test"]

    admin.goto("/admin/accounts/user/")
    admin.get_by_role("link", name=bia.name).click()
    admin.get_by_label("Reason:").fill("Her mother asked")
    admin.get_by_label("To close the account").press("Enter")  # chooses no action
    admin.get_by_role("button", name="Make a moderator").click()
    expect(admin.get_by_role("button", name="Unmake a moderator")).to_be_visible()
    assert fits_the_phone(admin)
    expect(visit("/", bia).locator(".banner")).to_have_text([re.compile("You are now a moderator")])
    expect(visit("/admin/", bia).get_by_role("link", name="Open reports")).to_be_visible()

    stranger = visit("/")
    expect(stranger).to_have_title(re.compile("Escola Sol"))
    expect(stranger.get_by_role("link", name="Sign up")).to_have_count(0)


def test_the_admin_says_why_the_mail_server_refuses(admin, mail_server):
    mail_server.verdict = "554 5.7.1 This sender is not verified"
    send_a_test(admin)
    expect(admin.locator(".messagelist")).to_contain_text("554 5.7.1 This sender is not verified")
    admin.goto("/admin/")
    expect(admin.get_by_text(re.compile("Email is failing: .* This sender is not verified"))).to_be_visible()
    assert fits_the_phone(admin)


def test_a_barred_word_is_handed_back_and_a_waiting_room_hears_the_moderators(admin, small_site, visit):
    admin.get_by_label("Barred words").fill("bobão")
    admin.get_by_role("button", name="Save").click()
    expect(admin.get_by_text("Saved.")).to_be_visible()
    ana, bia = small_site.players("Ana", "Bia")
    game_id = ana.open_table(bia)["id"]
    room = TablePage(visit(f"/games/{game_id}/", ana)).online()
    room["chat-text"].fill("Seu BOBAO")
    room["chat-text"].press("Enter")
    expect(room["chat-note"]).to_contain_text("“bobão” is not allowed")
    expect(room["chat-text"]).to_have_value("Seu BOBAO")

    admin.goto("/admin/accounts/user/")
    admin.get_by_role("link", name=bia.name).click()
    admin.get_by_label("Reason:").fill("Insults")
    admin.get_by_role("button", name="Mute in chat").click()
    expect(room.page.get_by_text(f"A moderator muted {bia.name}")).to_be_visible()
    admin.goto(f"/admin/games/game/{game_id}/change/")
    admin.get_by_label("Reason:").fill("Nobody came")
    admin.get_by_role("button", name="End without a result").click()
    expect(room.page.get_by_text("A moderator ended").first).to_be_visible()


def test_a_backup_is_downloaded_on_a_phone(admin, small_site):
    expect(admin.locator("#backups")).to_contain_text("No copy leaves this machine")
    axe.check(admin, preload=False)
    admin.get_by_role("link", name="Download a backup").click()
    admin.get_by_label("Your password").fill("tapa no monte")
    axe.check(admin, preload=False)
    assert fits_the_phone(admin)
    with admin.expect_download() as download:
        admin.get_by_role("button", name="Download").click()
    key = zipfile.ZipFile(download.value.path()).read("secret-key")
    assert key == (small_site.folder / "data/secret-key").read_bytes()
    admin.goto("/admin/games/auditentry/")
    expect(admin.locator("#result_list")).to_contain_text(download.value.suggested_filename)
