// The second tap: which colour, one card or the pair, and whose hand, which is chosen at their seat.

import { byId, element } from "../../web/dom.js";
import { countCards, gettext } from "../../web/i18n.js";
import { cardName, drawColor } from "../shared/cards.js";

/** @import { Context } from "./main.js" */

export class Chooser {
  /** @type {Move[]} What is on offer; empty while it is closed. */
  moves = [];
  /** @type {Map<HTMLElement, Move>} With a pair of 0s, a switch chooses which half of the moves have a button. */
  #buttons = new Map();
  /** @type {Element | null} */
  #opener = null;
  #view;
  /** @type {(move: Move) => void} */
  #onChoice = () => {};
  #root = byId("chooser");
  #asPair = byId("as-pair");

  /**
   * @param {Context} context
   * @param {() => void} onChange
   */
  constructor({ lifetime, boot }, onChange) {
    this.lifetime = lifetime;
    this.#view = boot.view;
    this.onChange = onChange;
    lifetime.on(byId("chooser-close"), "click", () => this.close());
    lifetime.on(this.#asPair, "click", () => this.#drawChoices(this.#asPair.getAttribute("aria-checked") !== "true"));
  }

  /**
   * @param {View} view
   * @param {Move[]} moves
   * @param {(move: Move) => void} onChoice
   */
  open(view, moves, onChoice) {
    this.moves = moves;
    this.#view = view;
    this.#onChoice = onChoice;
    this.#opener = document.activeElement;
    this.#asPair.hidden = !(moves.some(swaps) && moves.some(isPair));
    byId("chooser-title").textContent = title(moves);
    this.#drawChoices(true);
    this.#root.hidden = false;
    this.onChange();
    [...this.#buttons.keys()][0].focus();
  }

  /**
   * A hand that is offered for a swap may have grown meanwhile.
   * @param {View} view
   */
  relabel(view) {
    this.#view = view;
    for (const [button, { swap }] of this.#buttons) {
      if (swap === undefined) continue;
      const { name, cards } = view.players[swap];
      button.setAttribute("aria-label", gettext("Swap with %(name)s, %(cards)s", { name, cards: countCards(cards) }));
    }
  }

  close() {
    const hasFocus = document.activeElement?.matches("#chooser *, .swap");
    if (hasFocus && this.#opener instanceof HTMLElement) this.#opener.focus();
    this.#removeButtons();
    this.#root.hidden = true;
    this.moves = [];
    this.onChange();
  }

  /** @param {number} step */
  moveFocus(step) {
    const buttons = [...this.#buttons.keys(), ...(this.#asPair.hidden ? [] : [this.#asPair])];
    const focused = buttons.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    buttons.at((focused + step) % buttons.length)?.focus();
  }

  /** @param {boolean} asPair */
  #drawChoices(asPair) {
    this.#asPair.setAttribute("aria-checked", String(asPair));
    this.#removeButtons();
    for (const move of this.moves.filter((each) => this.#asPair.hidden || isPair(each) === asPair)) {
      const button = drawChoice(this.moves, move);
      (swaps(move) ? document.querySelector(`[data-seat="${move.swap}"]`) : byId("choices"))?.append(button);
      this.#buttons.set(button, move);
      this.lifetime.on(button, "click", () => {
        this.close();
        this.#onChoice(move);
      });
    }
    this.relabel(this.#view);
  }

  #removeButtons() {
    for (const button of this.#buttons.keys()) button.remove();
    this.#buttons.clear();
  }
}

/** @param {Move[]} moves */
function title(moves) {
  if (moves[0].color) return gettext("Name a colour");
  return moves.some(swaps)
    ? gettext("Tap a player to swap hands")
    : gettext("You hold two: %(card)s", { card: cardName(moves[0].card ?? "") });
}

/** @param {Move} move */
function swaps(move) {
  return move.swap !== undefined;
}

/** @param {Move} move */
function isPair(move) {
  return move.count === 2;
}

/**
 * @param {Move[]} moves
 * @param {Move} move
 */
function drawChoice(moves, move) {
  if (move.color) return drawColor("button", move.color);
  if (swaps(move)) return element("button", "swap");
  if (moves.some(swaps)) return element("button", "", gettext("Keep mine"));
  return element("button", "", isPair(move) ? gettext("Play the pair") : gettext("Play one"));
}
