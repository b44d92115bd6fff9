// The slap target, and the reaction time from painting it to the tap.

import { byId } from "../dom.js";
import { offered } from "./offers.js";

export class Slap {
  #button = byId("slap");
  /** @type {string | undefined} The window that the target is up for, by when it closes. */
  #window;
  #paintedAt = 0;

  /** @param {(move: Move) => void} onSlap */
  constructor(onSlap) {
    this.onSlap = onSlap;
    // A click comes only when the finger lifts, which would add its own time.
    this.#button.addEventListener("pointerdown", (event) => this.slap(event));
    this.#button.addEventListener("click", (event) => this.slap(event));
    // The target is gone by then, and the click would land on the draw pile beneath it.
    this.#button.addEventListener("touchend", (event) => event.preventDefault());
  }

  /** @param {View} view */
  show(view) {
    const open = offered(view, "slap").length ? view.window?.closes_at : undefined;
    if (open === this.#window) return;
    this.#window = open;
    this.#button.hidden = !open;
    this.#paintedAt = performance.now();
    requestAnimationFrame(() => {
      this.#paintedAt = performance.now();
    });
  }

  /**
   * @param {Event} event
   * @returns {boolean} whether there was a 9 to slap
   */
  slap(event) {
    if (this.#button.hidden) return false;
    this.#button.hidden = true;
    this.onSlap({ do: "slap", ms: Math.max(0, Math.round(event.timeStamp - this.#paintedAt)) });
    return true;
  }
}
