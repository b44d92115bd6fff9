"""Plans, the slap taken ahead, and coming back, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from games.engine.rules import DECK_ORDER
from tests.support import axe, rigging
from tests.support.pages import TablePage, hold_the_first_move, middle
from tests.support.services import wait_for

pytestmark = pytest.mark.slow


DAYS = {"pace": "days", "turn_seconds": 86_400}
HANDS = ("red-1 red-2 red-3", "red-4 red-6 red-8")
# Notes each card that the pile shows, each line under it, and each flag on a seat.
WATCH = """
  window.shown = [];
  const note = (text) => text && !shown.includes(text) && shown.push(text);
  new MutationObserver(() => {
    note(document.getElementById("discard")?.dataset.card);
    note(document.getElementById("ticker")?.textContent);
    for (const flag of document.querySelectorAll(".flag.bad")) note(flag.textContent);
  }).observe(document, { subtree: true, attributes: true, childList: true });
"""
NUMBERS_ON_CARDS = """() => {
  const numbers = [...document.querySelectorAll("#hand button")].flatMap((button) => {
    const [{ x, y }, style] = [button.getBoundingClientRect(), getComputedStyle(button, "::after")];
    const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(parseFloat);
    return style.content === "none" ? [] : [new DOMRect(x + left, y + top, width, height)];
  });
  const isOnACard = ({ x, y, width, height }) =>
    [1, height - 1].some((dy) => document.elementsFromPoint(x + width / 2, y + dy).some((at) => at.matches(".card")));
  return { numbers: numbers.length, onCards: numbers.filter(isOnACard).length };
}"""


def numbers(table):
    cards = table.page.locator("[data-planned]").all()
    return {card.get_attribute("data-card"): card.get_attribute("data-planned") for card in cards}


def open_the_plan(table):
    table.button("Menu").click()
    table["plan-menu"].click()


def leave(site, table, player):
    """And her presence runs out."""
    table.page.context.close()
    site.inside(rigging.set_user, player.name, present_until=None)


def column(name, field):
    from games.models import Player

    return getattr(Player.objects.select_related("user").get(name=name), field)


def test_from_making_a_plan_to_watching_it_played_back(deal, sit, visit, small_site):
    hands = ("red-1 red-9 green-3 green-3 wild", "red-2 red-4 green-9 green-5 green-6 green-7")
    ana, bia = deal(*hands, slap_mode="ahead", slap_seconds=2, **DAYS)
    table = sit(ana)
    table.card("red-1").click()
    table.decline("plan-offer")
    table.press(table.button("Take my slap"))
    table.button("Slap!").click()
    expect(table["toast"]).to_contain_text("Your slap for the next 9")
    expect(table["tell"]).to_have_text(f"Tell {bia.name} on WhatsApp")
    expect(table["tell"]).to_have_attribute(
        "href", re.compile(rf"^https://api.whatsapp.com/send\?text={bia.name}.*%2Fjoin%2F")
    )

    open_the_plan(table)
    table.page.get_by_label("Call me back").uncheck()
    table.card("green-3").click()
    table.button("Play the pair").click()
    table.card("red-9").click()
    expect(table.card("red-9")).to_have_attribute("data-planned", "2")
    table.card("wild").click()
    table.page.locator("#choices [data-color=blue]").click()
    table["planner"].get_by_role("button", name="Close").click()
    moves = [{"card": "green-3", "count": 2}, {"card": "red-9"}, {"card": "wild", "color": "blue"}]
    wait_for(lambda: ana.view()["plan"] == {"moves": moves, "refill": True})
    assert numbers(table) == {"green-3": "1", "red-9": "2", "wild": "3"}
    leave(small_site, table, ana)

    bia.post("reflex")
    bia.move("slap")  # a false start
    bia.post("plan", moves=[{"card": card} for card in ("green-9", "green-5")])
    bia.post("chat", text="Boa sorte!")
    bia.play("red-2")
    wait_for(lambda: ana.view()["winner"] == 0, 60)

    page = visit("/", ana, before=lambda page: page.add_init_script(WATCH))
    expect(page.locator("#my-games")).to_contain_text("1 unread message")
    expect(page.locator("#my-games")).to_contain_text("See how it ended")
    page.locator("#my-games a").click()
    table = TablePage(page)
    expect(table["prompt"]).to_have_text("While you were gone…")
    expect(table["result"]).to_be_hidden()
    expect(table["result-title"]).to_have_text("You won!", timeout=40_000)
    cards = [shown for shown in page.evaluate("shown") if " " not in shown]
    assert cards[:5] == ["red-1", "red-2", "red-9", "green-9", "green-3"]
    assert {"You played a red 9, as planned. Slap the pile!", "2.000 s +1", "2.100 s +1"} <= set(page.evaluate("shown"))
    expect(table["unread"]).to_have_text("1")
    table.open_chat()
    expect(page.locator("#chat-lines .unread-from")).to_contain_text("Boa sorte!")
    wait_for(lambda: small_site.inside(column, ana.name, "seen_chat"))
    page.goto("/")
    expect(page.locator("#my-games")).to_have_count(0)


def test_one_tap_plans_and_the_details_change_it_and_turn_it_off(deal, sit):
    ana, _ = deal("red-2 red-1 green-2 green-3 wild", HANDS[1], **DAYS)
    table, other_tab = sit(ana), sit(ana)
    table.card("red-2").click()
    table.button("Play for me while I am away").click()
    expect(other_tab.card("wild")).to_have_attribute("data-planned", "4")
    assert ana.view()["plan"]["hand_back"] is True
    table.decline("notice-offer")
    table.press(table.button("Playing for you"))
    table.card("green-2").click()
    table.page.get_by_label("Call me back").uncheck()
    assert ana.view()["orders"]["cut"]
    table.page.get_by_label("Cut in for me").uncheck()
    wait_for(lambda: not ana.view()["orders"]["cut"])
    assert numbers(table) == {"green-3": "1", "red-1": "2", "wild": "3"}
    assert "hand_back" not in ana.view()["plan"]
    expect(table.page.get_by_label("Cut in for me")).not_to_be_checked()

    table.button("Turn off").click()
    expect(table["toast"]).to_contain_text("Turned off")
    view = ana.view()
    assert (view["plan"], view["orders"]) == (None, {"cut": False, "forced": False, "uno": False})
    table.page.reload()
    expect(table.online()["tell"]).to_be_visible()
    table.button("Menu").click()
    table.button("Play for me while I am away").click()
    table.button("Turn on").click()
    wait_for(lambda: ana.view()["plan"])
    table.button("Clear").click()
    expect(other_tab.page.locator("[data-planned]")).to_have_count(0)
    assert ana.view()["orders"] == {"cut": True, "forced": True, "uno": True}


def test_a_plans_numbers_stand_clear_of_the_cards(deal, sit):
    ana, _ = deal(" ".join(["red-1", *list(DECK_ORDER)[14:32]]), HANDS[1], **DAYS)
    table = sit(ana, reduced_motion="reduce")
    table.card("red-1").click()
    table["plan-on"].click()
    expect(table.page.locator("[data-planned]")).to_have_count(18)
    assert table.page.evaluate(NUMBERS_ON_CARDS) == {"numbers": 0, "onCards": 0}
    table.button("Menu").click()
    table["plan-menu"].click()
    assert table.page.evaluate(NUMBERS_ON_CARDS) == {"numbers": 18, "onCards": 0}


def test_a_turn_that_the_plan_hands_back_says_why(deal, sit):
    ana, bia = deal("red-1 red-2 red-3 red-8", "red-4 red-6", **DAYS)
    table = sit(ana)
    table.card("red-1").click()
    table["plan-on"].click()
    wait_for(lambda: ana.view()["plan"])
    bia.play("red-4", uno=True)
    expect(table["advice"]).to_have_text("A rival has one card, so this move is yours.")


def test_while_a_plan_is_being_made_no_tap_plays(deal, sit):
    ana, bia = deal("red-8 red-1 red-2 red-3", HANDS[1], **DAYS)
    table = sit(ana)
    table.card("red-8").click()
    table.expect_top("red-8")
    open_the_plan(table)
    table.card("red-1").click()
    bia.play("red-4")
    table.expect_top("red-4")
    table.card("red-3").click()
    wait_for(lambda: len((ana.view()["plan"] or {"moves": []})["moves"]) == 2)
    assert len(ana.view()["hand"]) == 3


def test_a_playback_can_be_skipped_and_the_summary_stays_until_it_is_dismissed(deal, sit, small_site):
    ana, bia, caio = deal(*HANDS, "red-1 red-2 red-7", turn=1, **DAYS)
    bia.play("red-4")
    caio.play("red-2")
    small_site.inside(rigging.send_away, ana.game_id, 0)
    wait_for(lambda: bia.view()["turn"] == 1)
    table = sit(ana, before=hold_the_first_move)
    table.button("Skip").click()
    table.expect_top(bia.view()["top"])
    table.button("I am back").click()
    bia.play("red-6")
    table.expect_top("red-6")
    table.page.reload()
    expect(table["missed-lines"]).to_contain_text(f"{bia.name} played a red 4.")
    table.button("Got it").click()
    table.page.reload()
    expect(table.online()["missed"]).to_be_hidden()


def test_a_tab_that_comes_back_into_view_plays_what_it_missed(deal, sit):
    ana, bia, caio = deal(*HANDS, "red-1 red-2 red-7", turn=1, **DAYS)
    hide = """(value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    table = sit(ana, before=hold_the_first_move)
    table.page.evaluate(hide, True)
    bia.play("red-4")
    caio.play("red-2")
    table.expect_top("red-2")
    table.page.evaluate(hide, False)
    table.expect_top("red-4")
    table.button("Skip").click()
    expect(table["prompt"]).to_have_text("Your turn")


def test_a_second_tap_confirms_a_move_if_asked_to(deal, sit):
    ana, _ = deal(*HANDS)
    table = sit(ana)
    table.button("Menu").click()
    table.page.get_by_label("Confirm each move").check()
    for card in ("red-1", "red-2"):
        table.card(card).click()
        expect(table.card(card)).to_have_class(re.compile("chosen"))
    assert ana.view()["top"] == "red-5"
    table.card("red-2").click()
    table.expect_top("red-2")


def test_no_order_cuts_for_someone_who_is_looking(deal, sit, small_site):
    ana, bia = deal("red-1 red-2 red-3", "red-1 red-6 red-8", cut_seconds=5, **DAYS)
    bia.post("orders", cut=True)
    table = sit(bia)
    ana.play("red-1")
    wait_for(lambda: small_site.inside(column, bia.name, "page_heard_at"))
    wait_for(lambda: bia.view()["window"] is None)
    table.expect_cards(2, 3)


def test_in_a_reflex_slap_the_link_names_someone_who_has_yet_to_try(deal, sit):
    ana, bia, caio = deal("red-9 red-1 red-2", *HANDS, reflex_slap=True, **DAYS)
    ana.play("red-9")
    for player in (ana, bia):
        player.post("reflex")
        player.move("slap")
    expect(sit(ana)["tell"]).to_have_text(f"Tell {caio.name} on WhatsApp")


def test_a_tab_that_nobody_touches_is_no_presence(small_site, visit):
    [ana] = small_site.players("Ana")
    sent = []

    def listen(page):
        page.clock.install()
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append("true" in frame)))

    page = visit("/rules/", ana, before=listen)
    expect(page.locator("body")).to_have_attribute("data-site", "online")
    for skip, present in [(100_000, True), (21_000, False)]:
        sent.clear()
        page.clock.fast_forward(skip)
        wait_for(lambda: page.wait_for_timeout(100) or sent)
        assert sent[-1] == present
    page.mouse.click(5, 300)
    wait_for(lambda: page.wait_for_timeout(100) or sent[-1])


def test_hosting_passes_when_the_hosts_page_has_gone(small_site, visit):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, seats=2)
    host, guest = (TablePage(visit(f"/games/{ana.game_id}/", player)).online() for player in (ana, bia))
    wait_for(lambda: small_site.inside(column, ana.name, "page_heard_at"))
    host.page.context.close()
    expect(guest.button("Start the game")).to_be_visible(timeout=60_000)


@axe.LOOKS
def test_all_of_it_is_accessible(deal, sit, look):
    ana, _ = deal("red-1 green-2 green-3 wild", HANDS[1], slap_mode="ahead", **DAYS)
    table = sit(ana, reduced_motion="reduce", **look)
    table.card("red-1").click()
    for offer in ("plan-offer", "try", "notice-offer"):
        expect(table[offer]).to_be_visible()
        axe.check(table.page)
        table.decline(offer)
        table.page.reload()
    axe.check(table.page)
    open_the_plan(table)
    table.card("green-2").click()
    expect(table.card("green-2")).to_have_attribute("data-planned", "1")
    axe.check(table.page)


def double_tap(table, locator):
    spot = middle(locator)
    for _ in range(2):
        table.page.mouse.click(*spot)


def test_a_double_tap_skips_a_playback_and_plays_nothing(deal, sit):
    ana, bia, caio = deal(*HANDS, "red-1 red-2 red-7", turn=1, **DAYS)
    bia.play("red-4")
    caio.play("red-7")
    table = sit(ana, before=hold_the_first_move)
    expect(table["skip"]).to_be_visible()
    double_tap(table, table.card("red-1"))
    expect(table["prompt"]).to_have_text("Your turn")
    table.card("red-2").click()
    table.expect_top("red-2")


def test_a_double_tap_on_one_offer_does_not_answer_the_next(deal, sit):
    ana, _ = deal(*HANDS, slap_mode="ahead", **DAYS)
    table = sit(ana)
    table.card("red-1").click()
    expect(table["plan-offer"]).to_be_visible()
    table.page.evaluate("() => { const now = performance.now() + 1000; performance.now = () => now; }")
    double_tap(table, table["plan-offer"].locator("[data-declines]"))
    expect(table["try"]).to_be_visible()


def test_a_chance_to_cut_comes_before_the_plan(deal, sit):
    ana, bia, _ = deal("red-3 red-4 red-1 red-2", HANDS[1], "red-1 red-2 red-7", **DAYS)
    table = sit(ana)
    table.card("red-3").click()
    table.expect_top("red-3")
    open_the_plan(table)
    table.card("red-1").click()
    bia.play("red-4")
    expect(table["prompt"]).to_have_text("You can cut in!")
    table.card("red-4").click()
    table.expect_logged("You cut in with a red 4.")


def test_an_idle_tab_plays_what_it_missed_when_it_is_touched(deal, sit):
    ana, bia, caio = deal(*HANDS, "red-1 red-2 red-7", turn=1, **DAYS)
    table = sit(ana, before=hold_the_first_move)
    table.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 180_000; }")
    bia.play("red-4")
    caio.play("red-7")
    table.expect_top("red-7")
    table.page.mouse.click(*middle(table.card("red-1")))
    table.expect_top("red-4")
    table.button("Skip").click()
    expect(table["prompt"]).to_have_text("Your turn")
    assert len(ana.view()["hand"]) == 3
