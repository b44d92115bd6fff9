// The second tap: which colour, one card or the pair, and whose hand.

import { byId, element } from "../../web/dom.js";
import { countCards, gettext } from "../../web/i18n.js";
import { cardName, drawColor, drawFace } from "../shared/cards.js";

/** @import { Context } from "./main.js" */

const CROWDED_FROM = 5;

export class Chooser {
  /** @type {Move[]} What is on offer; empty while it is closed. */
  moves = [];
  /** @type {Move[]} Those that have a button. With a pair of 0s, a switch chooses between the two halves. */
  #shown = [];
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
    byId("choices").querySelector("button")?.focus();
    this.onChange();
  }

  /**
   * A hand that is offered for a swap may have grown meanwhile.
   * @param {View} view
   */
  relabel(view) {
    this.#view = view;
    if (!this.moves.some(swaps)) return;
    for (const [place, move] of this.#shown.entries()) {
      byId("choices").children[place].replaceChildren(...label(view, this.moves, move));
    }
  }

  close() {
    if (this.#root.contains(document.activeElement) && this.#opener instanceof HTMLElement) this.#opener.focus();
    this.#root.hidden = true;
    this.moves = [];
    this.onChange();
  }

  /** @param {number} step */
  moveFocus(step) {
    const buttons = [...byId("choices").querySelectorAll("button"), ...(this.#asPair.hidden ? [] : [this.#asPair])];
    const focused = buttons.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    buttons.at((focused + step) % buttons.length)?.focus();
  }

  /** @param {boolean} asPair */
  #drawChoices(asPair) {
    this.#asPair.setAttribute("aria-checked", String(asPair));
    this.#shown = this.#asPair.hidden ? this.moves : this.moves.filter((move) => isPair(move) === asPair);
    const buttons = this.#shown.map((move) => {
      const button = move.color
        ? drawColor("button", move.color)
        : element("button", "", ...label(this.#view, this.moves, move));
      this.lifetime.on(button, "click", () => {
        this.close();
        this.#onChoice(move);
      });
      return button;
    });
    byId("choices").classList.toggle("crowded", buttons.length >= CROWDED_FROM);
    byId("choices").replaceChildren(...buttons);
  }
}

/** @param {Move[]} moves */
function title(moves) {
  if (moves[0].color) return gettext("Name a colour");
  return moves.some(swaps)
    ? gettext("Swap hands?")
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
 * @param {View} view
 * @param {Move[]} moves
 * @param {Move} move
 */
function label(view, moves, move) {
  if (!moves.some(swaps)) return [isPair(move) ? gettext("Play the pair") : gettext("Play one")];
  if (move.swap === undefined) return [gettext("Keep mine")];
  const other = view.players[move.swap];
  return [drawFace(other), element("span", "", other.name), " ", element("small", "", countCards(other.cards))];
}
