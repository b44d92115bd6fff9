// What lies over the felt: the toast, and on a small screen the log, the chat, the reactions and the menu, one at a time.

import { byId } from "../../web/dom.js";

const MIN_TOAST_MS = 3500;
const TOAST_MS_PER_LETTER = 60;

const openers = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-opens]")]);
let toastTimer = 0;

for (const opener of openers) {
  opener.addEventListener("click", () => {
    openSheet(opener.getAttribute("aria-expanded") === "true" ? undefined : opener.dataset.opens);
  });
}

/** @param {string} [name] none closes them all */
export function openSheet(name) {
  for (const opener of openers) {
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

export function isChatVisible() {
  return byId("chat").offsetParent !== null;
}

/** @param {string} text why something did not happen; empty to take the last one away */
export function toast(text) {
  const box = byId("toast");
  box.textContent = text;
  box.hidden = !text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(
    () => {
      box.hidden = true;
    },
    Math.max(MIN_TOAST_MS, TOAST_MS_PER_LETTER * text.length),
  );
}
