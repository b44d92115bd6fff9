"""What a person typed or armed outlives a reload, a bad line and the deal."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import COUNT_NOTES, DESKTOP, BadLine, TablePage
from tests.support.players import cards

pytestmark = pytest.mark.slow


def test_an_armed_uno_and_a_half_typed_message_outlive_a_reload(deal, sit):
    ana, _ = deal("red-1 red-2", "red-3 red-4")
    table = sit(ana, viewport=DESKTOP)
    table["uno"].click()
    table["chat-text"].fill("quase lá")
    table.page.reload()
    expect(table.online()["chat-text"]).to_have_value("quase lá")
    table.card("red-1").click()
    table.expect_logged("You called UNO!")


def test_typing_goes_on_through_the_deal_which_is_heard(small_site, sit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, turn_seconds=600)
    host, guest = (sit(player, before=lambda page: page.add_init_script(COUNT_NOTES)) for player in (ana, bia))
    guest["chat-text"].click()
    guest.page.keyboard.type("bora, ")
    host.button("Start the game").click()
    guest.page.keyboard.type("da du dx cada dado duro", delay=60)
    for table in (host, guest):
        expect(table["hand"].get_by_role("button")).to_have_count(7)
    guest.page.keyboard.type(" de")
    guest.online().page.keyboard.press("Enter")
    expect(host["ticker"]).to_contain_text("bora, da du dx cada dado duro de")
    assert ana.view()["log"] == []
    notes = [table.page.evaluate("notes") for table in (host, guest)]
    assert notes == [6 if seat == ana.view()["turn"] else 4 for seat in range(2)]


def test_a_refused_start_says_why(small_site, sit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia)
    line = BadLine()
    room = sit(ana, before=line.install)
    line.loses_down = True
    bia.post("leave")
    room.button("Start the game").click()
    expect(room.page.get_by_role("alert")).to_have_text("A game needs at least two players.")


def test_an_unanswered_message_is_marked_and_handed_back_even_after_a_reload(deal, sit):
    ana, bia = deal("red-7 red-1 red-2", "red-3 red-4")
    line = BadLine()
    table = sit(bia, before=line.install)
    table.open_chat()
    line.loses_up = line.loses_down = True
    table.say("olá")
    expect(table["chat-lines"]).to_have_text("olá Sending…")
    ana.play("red-7")
    line.loses_up = line.loses_down = False
    table.page.reload()
    expect(table["toast"]).to_contain_text("A 7 landed while you were typing")
    expect(table["chat-text"]).to_have_value("olá")
    expect(table["chat-lines"]).to_be_empty()
    assert cards(bia.view()) == [2, 2]


def test_a_message_sent_offline_is_marked_until_it_lands(deal, sit, errors):
    ana, _ = deal("red-1 red-2", "red-3 red-4")
    table = sit(ana, viewport=DESKTOP)
    table.page.context.set_offline(True)
    table.say("oi")
    expect(table["chat-lines"]).to_have_text("oi Sending…")
    table.page.context.set_offline(False)
    expect(table["chat-lines"]).to_have_text(f"{ana.name} oi")
    errors[:] = [error for error in errors if "ERR_INTERNET_DISCONNECTED" not in error]


@pytest.mark.parametrize("started", [True, False], ids=["table", "waiting room"])
def test_scrolling_to_the_top_loads_older_chat_and_a_block_clears_it_at_once(small_site, sit, started):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, turn_seconds=600, start_when_full=started, seats=2)
    for number in range(70):
        (ana, bia)[number % 2].post("chat", text=f"n{number}")
    table = sit(ana)
    if started:
        table.open_chat()
    lines = table["chat-lines"].locator("li > bdi")
    for count in (30, 60):
        expect(lines).to_have_count(count)
        table["chat-lines"].evaluate("feed => { feed.scrollTop = 0; }")
    expect(lines).to_have_count(70)
    bia.post("chat", text="n70")
    expect(lines).to_have_text([f"n{number}" for number in range(71)])
    expect(table["chat-older"]).to_be_hidden()
    ana.request("PUT", f"/me/blocked/{bia.name}")
    expect(table["chat-lines"]).not_to_contain_text(bia.name)


def test_changing_language_keeps_the_place_in_a_replay(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, seats=2, start_when_full=True)
    bia.move("resign")
    replay = TablePage(visit(f"/games/{ana.game_id}/match/?seat=1", ana))
    replay["next"].click()
    replay.button("Português").click()
    expect(replay.page.locator("html")).to_have_attribute("lang", "pt-br")
    expect(replay["scrub"]).to_have_value("1")
    assert replay.page.url.endswith("?seat=1&move=1")
