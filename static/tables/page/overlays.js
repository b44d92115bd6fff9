// The toast, and what the player opens for themselves, one at a time: a sheet, or the reactions.

import { byId } from "../../web/dom.js";

const MIN_TOAST_MS = 3500;
const TOAST_MS_PER_LETTER = 60;

export class Overlays extends EventTarget {
  #openers = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-opens]")]);
  #toastTimer = 0;
  /** @type {string | undefined} The id of what is open. A change of it is the event "sheet". */
  sheet;

  /** @param {Lifetime} lifetime */
  constructor(lifetime) {
    super();
    this.lifetime = lifetime;
    for (const opener of this.#openers) {
      const name = opener.dataset.opens;
      lifetime.on(opener, "click", () => this.openSheet(name === this.sheet ? undefined : name));
    }
    for (const button of document.querySelectorAll("#reactions [data-phrase], [data-closes]")) {
      lifetime.on(button, "click", () => this.openSheet());
    }
  }

  /** @param {string} [name] none closes them all */
  openSheet(name) {
    if (name === this.sheet) return;
    const [old, sheet] = [this.sheet, name].map((id) => document.getElementById(id ?? ""));
    const hadFocus = old?.contains(document.activeElement);
    this.sheet = sheet?.id;
    old?.classList.remove("open");
    sheet?.classList.add("open");
    document.getElementById("reactions")?.toggleAttribute("hidden", name !== "reactions");
    for (const opener of this.#openers) opener.setAttribute("aria-expanded", String(opener.dataset.opens === name));
    this.dispatchEvent(new Event("sheet"));
    const opener = this.#openers.find((each) => each.dataset.opens === old?.id && each.offsetParent);
    if (hadFocus) (opener ?? byId("menu-opener")).focus();
    const feed = sheet?.querySelector(".feed");
    if (feed) feed.scrollTop = feed.scrollHeight;
    /** @type {HTMLElement | null | undefined} */ (feed ?? sheet?.querySelector("h2, [data-phrase]"))?.focus();
  }

  /** @param {string} text why something did not happen; empty to take the last one away */
  toast(text) {
    const box = byId("toast");
    box.textContent = text;
    box.hidden = !text;
    clearTimeout(this.#toastTimer);
    const ms = Math.max(MIN_TOAST_MS, TOAST_MS_PER_LETTER * text.length);
    this.#toastTimer = this.lifetime.setTimeout(() => box.toggleAttribute("hidden", true), ms);
  }
}

export function isChatVisible() {
  return byId("chat").offsetParent !== null && getComputedStyle(byId("chat")).visibility === "visible";
}
