// The second tap: which colour, one card or the pair, and whose hand.

import { boot, byId, drawColor, element } from "../dom.js";
import { countCards, gettext } from "../i18n.js";

export class Chooser {
  /** @type {Move[]} What is on offer; empty while it is closed. */
  moves = [];
  /** @type {Element | null} */
  #opener = null;
  #root = byId("chooser");

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    byId("chooser-close").addEventListener("click", () => this.close());
  }

  /**
   * @param {View} view
   * @param {Move[]} moves
   * @param {(move: Move) => void} onChoice
   */
  open(view, moves, onChoice) {
    this.moves = moves;
    this.#opener = document.activeElement;
    const buttons = moves.map((move) => {
      const button = move.color ? drawColor("button", move.color) : element("button", "", ...label(view, moves, move));
      button.addEventListener("click", () => {
        this.close();
        onChoice(move);
      });
      return button;
    });
    byId("chooser-title").textContent = title(moves);
    byId("choices").replaceChildren(...buttons);
    this.#root.hidden = false;
    buttons[0].focus();
    this.onChange();
  }

  /**
   * A hand that is offered for a swap may have grown meanwhile.
   * @param {View} view
   */
  relabel(view) {
    if (!this.moves.some(swaps)) return;
    for (const [place, move] of this.moves.entries()) {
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
    const buttons = [...byId("choices").querySelectorAll("button")];
    const focused = buttons.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    buttons.at((focused + step) % buttons.length)?.focus();
  }
}

/** @param {Move[]} moves */
function title(moves) {
  if (moves[0].color) return gettext("Name a colour");
  return moves.some(swaps)
    ? gettext("Swap hands?")
    : gettext("You hold two: %(card)s", { card: boot.cards[moves[0].card ?? ""] });
}

/** @param {Move} move */
function swaps(move) {
  return move.swap !== undefined;
}

/**
 * @param {View} view
 * @param {Move[]} moves
 * @param {Move} move
 */
function label(view, moves, move) {
  if (!moves.some(swaps)) return [move.count === 2 ? gettext("Play the pair") : gettext("Play one")];
  const other = move.swap === undefined ? null : view.players[move.swap];
  const details = [other && countCards(other.cards), move.count === 2 && gettext("as a pair")].filter(Boolean);
  return [element("span", "", other?.name ?? gettext("Keep mine")), " ", element("small", "", details.join(", "))];
}
