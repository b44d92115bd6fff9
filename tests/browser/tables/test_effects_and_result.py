"""Faces, sound and motion, reactions and the result."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from games.engine.timing import FASTEST_SLAP_MS
from tests.support.axe import check
from tests.support.pages import PHONE, PHONE_ON_ITS_SIDE, REACHABLE, WHOLE

pytestmark = pytest.mark.slow


WATCH = """
  Object.assign(window, { sounds: 0, buzzes: 0, effects: [] });
  navigator.vibrate = () => window.buzzes++;
  for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    const start = prototype.start;
    prototype.start = function (...when) { window.sounds++; start.apply(this, when); };
  }
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (!node.matches?.(".effect")) continue;
      effects.push({ look: node.classList[node.matches(".stamp") ? 1 : 0], ...node.dataset });
    }
  }).observe(document, { childList: true, subtree: true });
"""
# Holds the landing card at points along its way, and says at which of them a tap would hit it.
TAPS_TAKEN_IN_FLIGHT = """card => {
  const [flight] = card.getAnimations();
  const takesATap = %s;
  return [0, 0.2, 0.4, 0.6].filter((share) => {
    flight.currentTime = share * flight.effect.getTiming().duration;
    return takesATap(card);
  });
}"""
HOLD_STAMPS = """() => new MutationObserver(() => {
  for (const pressing of document.querySelector(".stamp")?.getAnimations() ?? []) {
    pressing.pause();
    pressing.currentTime = 120;  // while it is turned and enlarged
  }
}).observe(document.body, { childList: true })"""


def watching(page):
    page.add_init_script(WATCH)


def looks(table):
    return {effect["look"] for effect in table.page.evaluate("effects")}


@pytest.fixture
def eventful(deal):
    """Ana watches a hand that has every moment. The first step is hers, so that her browser may sound."""

    def steps(table):
        table.card("red-1").click()
        table.expect_top("red-1")
        yield "card"
        caio.move("cut", card="red-1")
        yield "blade"
        ana.play("red-7")
        yield "hush"
        bia.play("red-9")
        for player in (caio, ana, bia):
            table.page.wait_for_timeout(FASTEST_SLAP_MS + 10)  # or they would tie
            player.move("slap")
        yield "palm"
        caio.play("red-draw2", uno=True)
        yield "debt"
        yield "call"
        ana.move("draw")
        ana.play("red-0", swap=1)
        yield "card"

    ana, bia, caio = deal("red-1 red-7 red-0 green-2 green-3", "red-9 green-4 green-5", "red-1 red-draw2 green-6")
    return ana, steps


def test_each_moment_is_seen_and_heard_and_the_hands_pile_up_in_order(sit, eventful):
    ana, steps = eventful
    table = sit(ana, before=watching)
    for look in steps(table):
        table.page.wait_for_function("look => effects.some((effect) => effect.look === look)", arg=look)
        assert table["uno"].evaluate(REACHABLE)
    table.expect_logged("swapped hands")
    colors = [seat["avatar_color"] for seat in ana.view()["players"]]
    palms = [effect["tint"] for effect in table.page.evaluate("effects") if effect["look"] == "palm"]
    assert palms == [colors[2], colors[0], colors[1]]
    assert table.page.evaluate("sounds") > 15
    assert table.page.evaluate("buzzes") >= 2
    expect(table.page.locator(".effect")).to_have_count(0)


def test_a_stamp_is_pressed_on_the_middle_of_the_pile(sit, deal):
    ana, _ = deal("red-7 red-1 red-2", "red-3 red-4")
    table = sit(ana)
    table.page.evaluate(HOLD_STAMPS)
    ana.play("red-7")
    stamp, pile = table.page.locator(".stamp.hush").bounding_box(), table["discard"].bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert stamp[start] + stamp[size] / 2 == pytest.approx(pile[start] + pile[size] / 2, abs=1)


def test_muted_and_with_reduced_motion_nothing_sounds_buzzes_or_moves(sit, eventful):
    ana, steps = eventful
    table = sit(ana, before=watching, reduced_motion="reduce")
    table["mute"].click()
    table.page.evaluate("sounds = 0")
    list(steps(table))
    table.expect_logged("swapped hands")
    assert table.page.evaluate("({ sounds, buzzes, effects })") == {"sounds": 0, "buzzes": 0, "effects": []}


def test_a_reaction_is_a_bubble_in_each_readers_language_and_costs_a_card_under_a_7(sit, deal):
    ana, bia = deal("red-7 red-1 red-2", "red-3 red-4")
    anas, bias = sit(ana, reduced_motion="reduce"), sit(bia, locale="pt-BR")
    anas["react"].click()
    check(anas.page)
    anas["reactions"].get_by_role("button", name="Good luck!").dblclick()
    expect(bias.seat(0).locator(".bubble")).to_have_text("Boa sorte!")
    expect(bias["unread"]).to_be_hidden()
    assert len(ana.view()["chat"]) == 1

    ana.play("red-7")
    bias["react"].click()
    expect(bias["reactions"]).to_contain_text("custa")
    bias["reactions"].get_by_role("button", name="Eita!").click()
    expect(anas.seat(1).locator(".bubble")).to_have_text("Oops!")
    anas.expect_cards(2, 3)


@pytest.mark.parametrize("screen", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
def test_a_pair_of_0s_at_ten_seats_is_one_screen_of_whole_names_and_faces(sit, small_site, screen):
    players = small_site.players("Ana", "Maria Clara", "Maria Luiza", *"MNOPQRS")
    small_site.table(players, "red-0 red-0 red-1 red-2", *["green-1 green-2 green-3"] * 9, turn_seconds=600)
    table = sit(players[0], viewport=screen)
    expect(table.seat(4).locator(".backs i")).to_have_count(3)
    assert all(name.evaluate(WHOLE) for name in table.page.locator(".seat .name").all())
    table.card("red-0").click()
    choices = table.page.locator("#choices button, .swap")
    expect(choices).to_have_count(10)
    assert all(choice.evaluate(REACHABLE) for choice in choices.all())
    table.page.get_by_role("switch", name="Play both 0s").click()
    table.button("Swap with Maria Luiza").click()
    table.expect_logged("You played a red 0. You swapped hands with Maria Luiza")


def test_a_win_is_celebrated_with_its_rating_its_best_moment_and_a_way_to_share_it(sit, deal):
    ana, bia = deal("red-0 red-1 red-2 red-6", "red-3")
    table = sit(ana, before=watching, permissions=["clipboard-read", "clipboard-write"])
    ana.play("red-0", swap=1)
    bia.play("red-1")
    table.card("red-3").click()
    expect(table["gains"]).to_contain_text("Rating: 1")
    expect(table["best-moment"]).to_contain_text("You swapped hands")
    assert "confetti" in looks(table)
    shared = unquote(table["share-result-link"].get_attribute("href"))
    assert f"{ana.name} won at UNO!\n1. {ana.name}\n2. {bia.name}" in shared
    assert shared.endswith(f"/games/{ana.game_id}/match/")
    expect(table.page.locator(".podium .winner")).to_contain_text(ana.name)
    expect(table["result"].locator(".primary")).to_have_text(["Rematch"])
    table.button("Copy the link").click()
    expect(table.button("Copied")).to_be_visible()
    assert table.page.evaluate("navigator.clipboard.readText()") == f"{table.page.url}match/"


def test_resigning_against_bots_shows_the_result_at_once(sit, small_site):
    [ana] = small_site.players("Ana")
    small_site.table([ana], *["red-1 red-2 green-3 green-4 blue-5 blue-6 yellow-7 yellow-8"] * 4, turn_seconds=600)
    table = sit(ana)
    table.button("Menu").click()
    table["resign"].locator("summary").click()
    table["resign-confirm"].click()
    expect(table["played-out"]).to_be_visible()


def test_a_card_on_its_way_to_the_pile_takes_no_tap_from_the_buttons_under_it(deal, sit):
    ana, _ = deal("red-1 red-2 red-3", "red-4 red-6")
    table = sit(ana)
    table.page.context.new_cdp_session(table.page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    ana.play("red-1")
    table.expect_top("red-1")
    assert table["discard"].locator(".card").last.evaluate(TAPS_TAKEN_IN_FLIGHT % REACHABLE) == []
