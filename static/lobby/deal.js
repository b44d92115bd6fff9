// The waiting room turns into the table with no page load, which would silence the sound and drop the keyboard.

import { byId, readBootAgain } from "../web/dom.js";
import { fetchPage } from "../web/redraw.js";

const SHEETS = "link[rel=stylesheet]";

/** @param {() => void} leaveRoom */
export async function becomeTable(leaveRoom) {
  const page = await fetchPage();
  const script = page?.getElementById("table-script")?.getAttribute("src");
  if (!page || !script) return location.reload();
  try {
    const oldSheets = [...document.querySelectorAll(SHEETS)];
    const sheets = await Promise.all([...page.querySelectorAll(SHEETS)].map(preloadSheet));
    const wasTyping = isTyping();
    const draft = chatBox()?.value ?? "";
    leaveRoom();

    for (const sheet of sheets) sheet.removeAttribute("media");
    for (const sheet of oldSheets) sheet.remove();
    document.title = page.title;
    document.body.replaceChildren(...page.body.childNodes);
    scrollTo(0, 0);
    if (wasTyping) keepTyping(draft);
    readBootAgain();
    await import(script);
  } catch {
    location.reload();
  }
}

/** On a phone an empty box is not worth covering the first card for, and there are no keys to press by mistake. */
function isTyping() {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement) || box.readOnly) return false;
  return box.value !== "" || matchMedia("(pointer: fine)").matches;
}

function chatBox() {
  return /** @type {HTMLInputElement | null} */ (document.getElementById("chat-text"));
}

/**
 * At once, or the next letters would be taken for the table's keys.
 * @param {string} draft
 */
function keepTyping(draft) {
  const box = chatBox();
  if (!box) return;
  byId("chat").classList.add("open");
  document.querySelector("[data-opens=chat]")?.setAttribute("aria-expanded", "true");
  box.value = draft;
  box.focus();
}

/**
 * @param {Element} link
 * @returns {Promise<HTMLLinkElement>}
 */
function preloadSheet(link) {
  const sheet = document.createElement("link");
  Object.assign(sheet, { rel: "stylesheet", media: "not all", href: link.getAttribute("href") });
  document.head.append(sheet);
  return new Promise((resolve, reject) => {
    sheet.onload = () => resolve(sheet);
    sheet.onerror = reject;
  });
}
