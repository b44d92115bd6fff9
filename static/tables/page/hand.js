// The viewer's cards, in the order that the server gives, with the playable ones raised.

import { byId, element } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { cardName, drawCard } from "../shared/cards.js";
import { waysToPlay } from "../shared/offers.js";

const MARGIN = 12;
const MIN_STEP = 24; // the smallest target that WCAG allows
const MIN_VISIBLE_FRACTION = 0.37; // enough for a card's corner

export class Hand {
  /** @type {Map<string, HTMLElement>} Kept from view to view, so that focus and a half-made tap survive. */
  #buttons = new Map();
  #root = byId("hand");

  /**
   * @param {Lifetime} lifetime
   * @param {(card: string, planned: boolean) => void} onTap
   */
  constructor(lifetime, onTap) {
    this.lifetime = lifetime;
    this.onTap = onTap;
    lifetime.on(window, "resize", () => this.#layOut());
  }

  get buttons() {
    return [...this.#buttons.values()];
  }

  /** @param {View} view */
  show(view) {
    if (view.seat === null) return;
    const focused = this.#focused();
    const old = this.#buttons;
    this.#buttons = new Map();
    for (const [place, card] of view.hand.entries()) {
      const key = `${card} ${place - view.hand.indexOf(card)}`;
      const button = old.get(key) ?? this.#drawButton(card);
      this.#buttons.set(key, button);
      old.delete(key);
      mark(button, card, waysToPlay(view, card)[0]?.do);
    }
    for (const gone of old.values()) gone.remove();
    for (const [place, button] of this.buttons.entries()) {
      if (this.#root.children[place] !== button) this.#root.insertBefore(button, this.#root.children[place] ?? null);
    }
    this.#layOut();
    if (focused >= 0 && this.#focused() < 0) this.buttons.at(Math.min(focused, this.#buttons.size - 1))?.focus();
    this.#setTabStop();
  }

  /** @param {string | undefined} card the one that waits for a choice, or for the cut window */
  showChosen(card) {
    for (const [key, button] of this.#buttons) button.classList.toggle("chosen", key === `${card} 0`);
  }

  /** @param {PlanEntry[]} entries */
  showPlan(entries) {
    const free = this.buttons;
    for (const button of free) {
      delete button.dataset.planned;
      button.removeAttribute("aria-description");
    }
    let number = 0;
    for (const { card, count } of entries) {
      const copies = free.filter(({ dataset }) => dataset.card === card && !dataset.planned).slice(0, count ?? 1);
      if (copies.length) number++;
      for (const button of copies) {
        button.dataset.planned = String(number);
        button.setAttribute("aria-description", gettext("Number %(number)s in your plan", { number }));
      }
    }
  }

  /** @param {number} step 1 or -1; from outside the hand, focus goes to the first playable card */
  moveFocus(step) {
    const focused = this.#focused();
    const next = focused < 0 ? this.#firstChoice() : this.buttons.at((focused + step) % this.#buttons.size);
    next?.focus();
    this.#setTabStop();
  }

  #focused() {
    return this.buttons.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  }

  #firstChoice() {
    return this.buttons.find((button) => button.matches(".playable, .cuttable")) ?? this.buttons[0];
  }

  #setTabStop() {
    const stop = this.buttons[this.#focused()] ?? this.#firstChoice();
    for (const button of this.buttons) button.tabIndex = button === stop ? 0 : -1;
  }

  /** @param {string} card */
  #drawButton(card) {
    const button = element("button", "", drawCard(card));
    button.dataset.card = card;
    this.lifetime.on(button, "click", () => this.onTap(card, "planned" in button.dataset));
    return button;
  }

  /** Overlap the cards no more than needed, and start a new row before one gets too thin to tap. */
  #layOut() {
    const count = this.#buttons.size;
    const width = this.#root.querySelector(".card")?.clientWidth;
    if (!width) return;
    const room = this.#root.clientWidth - width - MARGIN;
    const maxPerRow = 1 + Math.floor(room / Math.max(MIN_STEP, width * MIN_VISIBLE_FRACTION));
    const columns = Math.ceil(count / Math.ceil(count / maxPerRow));
    this.#root.classList.toggle("in-rows", count > columns);
    this.#root.style.setProperty("--columns", String(columns));
    this.#root.style.setProperty("--step", `${Math.min(width + 4, room / Math.max(1, columns - 1))}px`);
  }
}

/**
 * @param {HTMLElement} button
 * @param {string} card
 * @param {string | undefined} verb
 */
function mark(button, card, verb) {
  const values = { card: cardName(card) };
  let label = values.card;
  if (verb === "play") label = gettext("%(card)s, playable", values);
  if (verb === "cut") label = gettext("%(card)s, cut in", values);
  button.setAttribute("aria-label", label);
  button.classList.toggle("playable", verb === "play");
  button.classList.toggle("cuttable", verb === "cut");
}
