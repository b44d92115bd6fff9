import base64
import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support import axe, rigging
from tests.support.chat_services import TOKEN, Telegram
from tests.support.groups import Circle
from tests.support.services import wait_for
from tests.support.sites import Site

pytestmark = pytest.mark.slow

A_SHARE_SHEET = """
  navigator.canShare = () => true;
  navigator.share = async ({ text, files = [] }) => {
    const read = (file) => new Promise((done) => {
      Object.assign(new FileReader(), { onload: ({ target }) => done(target.result) }).readAsDataURL(file);
    });
    const pictures = await Promise.all(files.map(read));
    document.body.dataset.shared = JSON.stringify([text, ...pictures]);
  };
"""
TOO_LATE_TO_SHARE = "navigator.share = async () => { throw new DOMException('', 'NotAllowedError'); };"


@pytest.fixture
def group(small_site):
    players = small_site.players("Vó Nair", "Joãozinho", "Maria Eduarda", "Tio Nando")
    group = Circle(*players, table={"pace": "days", "seats": 2})
    group.play_a_round(players[1])
    return group


def test_one_tap_after_a_deal_hands_the_bulletin_and_a_picture_to_the_share_sheet(visit, group):
    page = visit(f"{group.path}/", group.organiser, before=lambda page: page.add_init_script(A_SHARE_SHEET))
    page.route_web_socket(re.compile("/ws/"), lambda socket: None)
    page.reload()
    page.get_by_role("button", name="Deal a round").click()
    expect(page.locator("#bulletin")).to_contain_text("The cards are dealt. Tell your chat!")
    axe.check(page)
    page.wait_for_timeout(550)
    page.get_by_role("button", name="Send today’s bulletin").click()
    expect(page.locator("body")).to_have_attribute("data-shared", re.compile("Who is awaited"))
    text, picture = page.evaluate("JSON.parse(document.body.dataset.shared)")
    assert text.endswith(group.link)
    image = Image.open(io.BytesIO(base64.b64decode(picture.partition(",")[2])))
    assert image.size == (1080, 880)
    assert len(image.crop((175, 280, 265, 370)).getcolors(10_000)) > 100  # a face, and not only its disc
    page.reload()
    expect(page.locator("#bulletin")).to_have_text("Send today’s bulletin")
    axe.check(page)


@pytest.mark.parametrize("script", ["", TOO_LATE_TO_SHARE], ids=["no share sheet", "too late"])
def test_without_a_share_sheet_it_leads_to_a_page(visit, group, script):
    options = {"locale": "pt-BR", "permissions": ["clipboard-read", "clipboard-write"]}
    page = visit(f"{group.path}/", group.organiser, before=lambda page: page.add_init_script(script), **options)
    page.locator("#bulletin button").click()
    expect(page.locator("#share-bulletin")).to_have_attribute("href", re.compile(r"whatsapp\.com/send\?text=UNO"))
    axe.check(page)
    page.get_by_role("button", name="Copiar").click()
    assert "\n🏁 Resultados\n" in page.evaluate("navigator.clipboard.readText()")


def test_from_a_pasted_token_to_a_grandmother_who_comes_back_by_the_bot(visit, tmp_path):
    with (
        Telegram(holds_polls=True) as telegram,
        Site(tmp_path, UNO_TELEGRAM_API=telegram.url, NO_PROXY="127.0.0.1") as site,
    ):
        site.serve()
        [dona] = site.players("Dona")
        site.inside(rigging.set_user, dona.name, is_staff=True, is_superuser=True)
        group = Circle(dona)

        def browser(path, player=None):
            """Telegram's own page is never asked for."""
            return visit(
                site.url + path,
                player,
                before=lambda page: page.route("https://t.me/**", lambda asked: asked.fulfill(body="Telegram")),
            )

        def open_telegram(page, button, chat_id):
            page.get_by_role("button", name=button).click()
            expect(page).to_have_url(re.compile(r"^https://t\.me/"))
            telegram.open(page.url, chat_id)
            wait_for(lambda: telegram.texts(chat_id))

        host = browser("/admin/site/thissite/", dona)
        host.get_by_label("The bot’s token").fill(TOKEN)
        host.get_by_role("button", name="Test", exact=True).click()
        expect(host.get_by_text("The bot @UnoBot works")).to_be_visible()
        host.locator("#telegram").scroll_into_view_if_needed()
        axe.check(host, preload=False)  # or axe would fetch the admin's imported styles, and copy them inline
        host.goto(f"{site.url}{group.path}/chats/")
        axe.check(host)
        open_telegram(host, "Add the bot to our chat", -5)
        host.goto(f"{site.url}{group.path}/chats/")
        expect(host.locator("#telegram")).to_contain_text("Família")
        axe.check(host)

        lia = browser(group.link)
        lia.get_by_label("Your name").fill("Vó Lia")
        lia.get_by_role("button", name="Join the group").click()
        expect(lia.locator("h1")).to_have_text("Os Silva")
        lia.goto(f"{site.url}/settings/")
        lia.locator("#telegram").scroll_into_view_if_needed()
        axe.check(lia)
        open_telegram(lia, "Link Telegram", 7)

        forgotten = browser(group.link)
        forgotten.get_by_label("Your name").fill("Vó Lia")
        forgotten.get_by_role("button", name="Join the group").click()
        expect(forgotten.locator("#by-telegram")).to_be_visible()
        axe.check(forgotten)
        telegram.open(forgotten.locator("#by-telegram").get_attribute("href"), 7)
        forgotten.goto(wait_for(lambda: telegram.texts(7)[1:])[0].split()[-1])
        forgotten.get_by_role("button", name="Continue as Vó Lia").click()
        expect(forgotten.locator("h1")).to_have_text("Os Silva")
        forgotten.goto(f"{site.url}/settings/")
        forgotten.get_by_label("Telegram: Results").scroll_into_view_if_needed()
        axe.check(forgotten)
        for page in (host, lia, forgotten):
            page.close()
