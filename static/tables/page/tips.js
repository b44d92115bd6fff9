// One line for each rule, the first time that this player meets it in this browser.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { local } from "../../web/storage.js";
import { offered } from "../shared/offers.js";

/** @import { Context } from "./main.js" */

const TIP_MS = 7000;

/**
 * Most pressing first.
 * @type {Record<string, (view: View, happened: (kind: string) => boolean, showing: boolean) => unknown>}
 */
const TRIGGERS = {
  slap: (view) => view.window?.kind === "slap",
  cut: (view, happened) => offered(view, "cut").length || happened("cut"),
  catch: (view) => offered(view, "catch").length,
  uno: (view) => offered(view, "uno").length || (view.hand.length === 2 && offered(view, "play").length),
  silence: (view) => view.silence,
  stack: (view) => view.owed && view.rules.stack && view.top !== "wild-draw4",
  stack_draw4: (view) => view.owed && view.rules.stack_draw4,
  number_finish: (view) => view.rules.number_finish && view.hand.length === 3,
  swap: (view, happened) => offered(view, "play").some((move) => move.swap !== undefined) || happened("swapped"),
  pairs: (view, happened) => offered(view, "play").some((move) => move.count === 2) || happened("pair"),
  partner: (view, _, showing) => view.rules.teams && !showing,
  // Ahead of the first 9, since whoever reads during a slap loses it.
  nine: (view, _, showing) => view.rules.slap && !view.window && view.slap_mode === "window" && !showing,
};

/** @type {Record<string, string>} */
const TIPS = {
  uno: gettext("Going down to one card? Tap UNO before the play, or right after it."),
  nine: gettext("Be ready: when anyone plays a 9, tap the pile at once. Whoever is last draws a card."),
  partner: gettext("Your partner has the heart. If either of you runs out of cards, you win together."),
  catch: gettext("One card and no UNO call: tap Catch, and they draw two."),
};

export class Tips {
  /** @type {{ rule: string, timer: number } | null} */
  #showing = null;

  /** @param {Context} context */
  constructor({ lifetime, boot }) {
    this.lifetime = lifetime;
    this.hints = boot.hints;
    this.words = { ...boot.rules, ...TIPS };
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   */
  show(view, events) {
    if (view.seat === null || document.hidden) return;
    const key = `tips.${view.players[view.seat].name}`;
    const known = local.get(key, /** @type {string[]} */ ([]));
    if (view.lesson) {
      local.set(key, [...new Set([...known, view.lesson])]);
      return this.#coach(view.lesson);
    }
    // What the turn itself has to explain comes first.
    if (view.status !== "playing" || offered(view, "challenge").length || offered(view, "pass").length)
      return this.#hide();
    const happened = (/** @type {string} */ kind) =>
      events.some((event) => (kind === "pair" ? event.card && event.count === 2 : event.kind === kind));
    const applies = (/** @type {string} */ name) => TRIGGERS[name](view, happened, this.#showing !== null);
    const rule = Object.keys(TRIGGERS).find((name) => !known.includes(name) && applies(name));
    // A tip stays while its rule is in play, unless a slap opens.
    if (!rule || (this.#showing && applies(this.#showing.rule) && rule !== "slap")) return;
    this.#hide();
    byId("tip").hidden = false;
    // Behind a more urgent prompt it would run out unread, so it waits for another occasion.
    if (!byId("tip").offsetParent) return this.#hide();
    local.set(key, [...known, rule]);
    byId("tip-words").textContent = this.words[rule];
    this.#showing = { rule, timer: this.lifetime.setTimeout(() => this.#hide(), TIP_MS) };
  }

  /** @param {string} topic of a first lesson, whose hint stays for as long as the learner needs */
  #coach(topic) {
    byId("table").dataset.lesson = topic;
    byId("tip").hidden = !this.hints[topic];
    setText(byId("tip-words"), this.hints[topic] ?? "");
  }

  #hide() {
    clearTimeout(this.#showing?.timer);
    this.#showing = null;
    byId("tip").hidden = true;
  }
}
