// The slap target, and the reaction time from painting it to the tap.

import { byId } from "../../web/dom.js";
import { SECOND_TAP_MS } from "../../web/forms.js";
import { gettext } from "../../web/i18n.js";
import { offered } from "../shared/offers.js";

// A key that is hammered for a slap goes on for a moment after it.
const GRACE_MS = 1500;
const SHIELD_MS = 1000;

export class Slap {
  #button = byId("slap");
  /** @type {string | undefined} What the target is up for: a stage of a try, or a window, by when it closes. */
  #window;
  #paintedAt = 0;
  #open = false;
  #lastUpAt = Number.NEGATIVE_INFINITY;
  /** @type {DOMRect | undefined} */
  #lastPlace;
  #shieldedUntil = 0;

  /**
   * @param {Lifetime} lifetime
   * @param {(move: Move & { early?: boolean }) => void} onSlap
   */
  constructor(lifetime, onSlap) {
    this.onSlap = onSlap;
    // A click comes only when the finger lifts, which would add its own time.
    lifetime.on(this.#button, "pointerdown", (event) => this.slap(event));
    lifetime.on(this.#button, "click", (event) => this.slap(event));
    // The target is gone by then, and the click would land on the draw pile beneath it.
    lifetime.on(this.#button, "touchend", (event) => event.preventDefault());
    addEventListener("click", (event) => this.#shield(event), { capture: true, signal: lifetime.signal });
  }

  /**
   * Further taps where the target was are still meant for it, for as long as they keep coming.
   * @param {MouseEvent} event
   */
  #shield(event) {
    const { clientX: x, clientY: y, target, detail } = event;
    const place = this.#lastPlace;
    const isThere = place && x >= place.left && x <= place.right && y >= place.top && y <= place.bottom;
    if (!detail || !isThere || performance.now() > this.#shieldedUntil) return;
    if (target instanceof Element && target.closest("#slap, .catch, .swap, .sheet, #result")) return;
    this.#shieldedUntil = Math.max(this.#shieldedUntil, performance.now() + SECOND_TAP_MS);
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {View} view */
  show(view) {
    // In a reflex try the target is up during the wait too, since a tap then is a false start.
    const early = view.reflex === "wait";
    this.#open = view.window?.kind === "slap";
    const open = early || offered(view, "slap").length ? (view.reflex ?? view.window?.closes_at) : undefined;
    if (open === this.#window) return;
    if (this.#window) this.#lastUpAt = performance.now();
    if (!this.#button.hidden) this.#shieldedUntil = performance.now() + SHIELD_MS;
    this.#window = open;
    this.#button.hidden = !open;
    if (open) this.#lastPlace = this.#button.getBoundingClientRect();
    this.#button.classList.toggle("not-yet", early);
    byId("slap-word").textContent = early ? gettext("Wait…") : gettext("Slap!");
    this.#paintedAt = performance.now();
    requestAnimationFrame(() => {
      this.#paintedAt = performance.now();
    });
  }

  /**
   * @param {Event} event
   * @returns {boolean} whether it was meant as a slap, in time or not
   */
  slap(event) {
    if (this.#button.hidden) return this.#open || performance.now() - this.#lastUpAt < GRACE_MS;
    this.#button.hidden = true;
    this.#shieldedUntil = performance.now() + SHIELD_MS;
    const ms = Math.max(0, Math.round(event.timeStamp - this.#paintedAt));
    // The 9 may be on its way here, and the server could not tell this tap from a very quick one.
    this.onSlap(this.#window === "wait" ? { do: "slap", early: true } : { do: "slap", ms });
    return true;
  }
}
