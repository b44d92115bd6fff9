// What lies over the felt: the toast, and on a small screen the log, the chat, the reactions and the menu, one at a time.

import { byId } from "../../web/dom.js";

const MIN_TOAST_MS = 3500;
const TOAST_MS_PER_LETTER = 60;

export class Overlays {
  #openers = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-opens]")]);
  #toastTimer = 0;

  /** @param {Lifetime} lifetime */
  constructor(lifetime) {
    this.lifetime = lifetime;
    for (const opener of this.#openers) {
      lifetime.on(opener, "click", () => {
        this.openSheet(opener.getAttribute("aria-expanded") === "true" ? undefined : opener.dataset.opens);
      });
    }
    for (const button of document.querySelectorAll("#reactions [data-phrase]")) {
      lifetime.on(button, "click", () => this.openSheet());
    }
  }

  /** The id of the sheet that is open. */
  get sheet() {
    return document.querySelector(".sheet.open")?.id;
  }

  /** @param {string} [name] none closes them all */
  openSheet(name) {
    for (const opener of this.#openers) {
      const sheet = byId(opener.dataset.opens ?? "");
      const open = sheet.id === name;
      if (!open && sheet.matches(".open:focus-within")) opener.focus();
      opener.setAttribute("aria-expanded", String(open));
      sheet.classList.toggle("open", open);
      if (!open) continue;
      const feed = sheet.querySelector(".feed");
      if (feed) feed.scrollTop = feed.scrollHeight;
      /** @type {HTMLElement | null} */ (feed ?? sheet.querySelector("a, [data-phrase]"))?.focus();
    }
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
  return byId("chat").offsetParent !== null;
}
